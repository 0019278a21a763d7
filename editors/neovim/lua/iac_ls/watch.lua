-- Both the plugin and the server's configuration require this module, and Lua runs it only once.
require('iac_ls.attach').watch()
require('iac_ls.workspace').watch()
require('iac_ls.commands').define()
