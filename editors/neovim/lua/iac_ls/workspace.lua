-- Starts the server for a folder that plainly holds infrastructure code, before any file is open.
local M = {}

local search = { 'git', 'grep', '--quiet', '--untracked', '-E', '^(apiVersion|runtime):|^(resource|module) "' }
local searched_files = { '--', '*.yaml', '*.yml', '*.tf', '*.tofu' }

local function start_for_current_folder()
  local config = require('iac_ls.attach').enabled_config()
  if not config or vim.tbl_get(config, 'settings', 'iac-ls', 'diagnosticMode') == 'openFiles' then
    return
  end
  local root = vim.fs.root(vim.fs.joinpath(vim.fn.getcwd(), 'file'), config.root_markers)
  -- A root that the user chooses may depend on the buffer.
  if not root or config.root_dir then
    return
  end
  local function start()
    config.root_dir = root
    vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  end
  -- Every other marker of a root is infrastructure code itself.
  if not vim.uv.fs_stat(vim.fs.joinpath(root, '.git')) then
    start()
  elseif vim.fn.executable('git') == 1 then
    vim.system(vim.list_extend(vim.deepcopy(search), searched_files), { cwd = root }, function(result)
      if result.code == 0 then
        vim.schedule(start)
      end
    end)
  end
end

function M.watch()
  local start_later = vim.schedule_wrap(start_for_current_folder)
  vim.api.nvim_create_autocmd('DirChanged', {
    group = vim.api.nvim_create_augroup('iac_ls.workspace', {}),
    callback = function()
      start_later()
    end,
  })
  start_later()
end

return M
