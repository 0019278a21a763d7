-- The user's commands list findings, show a deployment's order, and ask a cluster.
local M = {}

---@class iac_ls.Line
---@field text string
---@field uri? string
---@field line? integer

---@param message string
local function complain(message)
  vim.notify('iac-ls: ' .. message, vim.log.levels.ERROR)
end

--- Opens the lines in a window of their own. Enter on a line goes to its code.
---@param name string
---@param lines iac_ls.Line[]
local function show(name, lines)
  local origin, title = vim.api.nvim_get_current_win(), 'iac-ls://' .. name
  local earlier = vim.fn.bufnr('^' .. title .. '$')
  if earlier ~= -1 then
    vim.api.nvim_buf_delete(earlier, { force = true })
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, title)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.tbl_map(function(line)
    return line.text
  end, lines))
  vim.bo[buffer].modifiable, vim.bo[buffer].bufhidden, vim.bo[buffer].shiftwidth = false, 'wipe', 2
  -- An answer may arrive while the user types, and must not take the keys.
  local window = vim.api.nvim_open_win(buffer, vim.fn.mode() == 'n', { split = 'below', win = -1 })
  local options = vim.wo[window][0]
  options.wrap, options.foldmethod, options.foldlevel = name ~= 'order', 'indent', 99
  vim.keymap.set('n', '<CR>', function()
    local line = lines[vim.fn.line('.')]
    if line.uri then
      if vim.api.nvim_win_is_valid(origin) then
        vim.api.nvim_set_current_win(origin)
      end
      local start = { line = line.line, character = 0 }
      vim.lsp.util.show_document({ uri = line.uri, range = { start = start, ['end'] = start } }, 'utf-8')
    end
  end, { buffer = buffer, desc = 'Go to the code' })
end

---@param method string
---@param runs_kubectl boolean
---@param receive fun(result: table)
local function ask(method, runs_kubectl, receive)
  local client = vim.lsp.get_clients({ name = 'iac_ls', bufnr = 0 })[1]
  if not client then
    return complain('open a file of infrastructure code first')
  end
  local root = client.root_dir or vim.fn.expand('%:p:h')
  if runs_kubectl and not vim.secure.read(root) then
    return complain(('kubectl is not run in %s, which is not trusted. See :help :trust'):format(root))
  end
  client:request(method, vim.lsp.util.make_position_params(0, client.offset_encoding), function(failure, result)
    if failure then
      return complain(failure.message)
    end
    receive(result)
  end, 0)
end

function M.show_order()
  ask('iac-ls/showOrder', false, function(order)
    show('order', order.lines)
  end)
end

function M.why_waiting()
  ask('iac-ls/whyWaiting', true, function(answer)
    show('why', vim.tbl_map(function(text)
      return { text = text }
    end, answer.lines))
  end)
end

function M.fetch_crds()
  ask('iac-ls/fetchCrds', true, function(answer)
    vim.notify('iac-ls: ' .. answer.message)
  end)
end

function M.define()
  vim.api.nvim_create_user_command('IacLsFindings', function()
    require('iac_ls.findings').open_quickfix()
  end, { desc = "List iac-ls's findings on the whole workspace" })
  vim.api.nvim_create_user_command('IacLsShowOrder', M.show_order, { desc = "Show the order of this file's deployment" })
  vim.api.nvim_create_user_command('IacLsWhyWaiting', M.why_waiting, { desc = 'Ask the cluster why this object waits' })
  vim.api.nvim_create_user_command('IacLsFetchCrds', M.fetch_crds, { desc = "Fetch the cluster's CRDs" })
end

return M
