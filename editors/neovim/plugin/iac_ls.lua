require('iac_ls.attach').watch()
require('iac_ls.workspace').watch()
