require('iac_ls.attach').watch()
