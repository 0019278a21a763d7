require('iac_ls.watch')
