-- The whole workspace is checked, and the help fits the repository.
local t = require('harness')

local files = vim.json.decode(t.fixture('../workspace.json'))

--- Makes a repository with these files the current folder.
local function enter(...)
  local folder = t.project({})
  for _, name in ipairs({ ... }) do
    t.write(folder, name, files[name])
  end
  t.commit(folder)
  vim.fn.chdir(folder)
  return folder
end

local function has_status(text)
  t.wait('the status ' .. text, function()
    return require('iac_ls.status').text() == text
  end)
end

local function quickfix_lists(names)
  t.wait(vim.inspect(names), function()
    local listed = vim.tbl_map(function(item)
      return vim.fs.basename(vim.api.nvim_buf_get_name(item.bufnr))
    end, vim.fn.getqflist())
    table.sort(listed)
    return vim.deep_equal(listed, names)
  end)
end

local function it_is_checked_with_no_file_open_and_the_quickfix_list_follows_it()
  local folder = enter('wave.yaml', 'deploy.sh')
  has_status('iac-ls: 2 problems')
  vim.cmd('IacLsFindings')
  vim.cmd('cclose')
  quickfix_lists({ 'deploy.sh', 'wave.yaml' })

  local client = t.edit(folder, 'wave.yaml')
  t.finds({ 'annotation-not-string' })
  t.choose_action('Apply all safe')
  quickfix_lists({ 'deploy.sh' })
  vim.cmd('silent write | bdelete')
  os.remove(folder .. '/deploy.sh')
  has_status('')

  t.git(folder, 'switch', '--create', 'mended')
  t.commit(folder)
  t.git(folder, 'switch', '-')
  quickfix_lists({ 'deploy.sh', 'wave.yaml' })
  client.settings = { ['iac-ls'] = { diagnosticMode = 'openFiles' } }
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  quickfix_lists({})
end

local function a_repository_of_argo_cd_is_offered_only_its_keys()
  local folder = enter('application.yaml', 'app/job.yaml')
  local has_checked = false
  vim.lsp.config('iac_ls', {
    handlers = {
      ['iac-ls/status'] = function(failure, status, context)
        has_checked = not status.isChecking
        require('iac_ls.status').receive(failure, status, context)
      end,
    },
  })
  t.edit(folder, 'app/job.yaml')
  t.wait('the check', function()
    return has_checked
  end)
  t.press('5GA<C-x><C-o>')
  for _, label in ipairs(t.menu_with('argocd.argoproj.io/sync-wave')) do
    assert(vim.startswith(label, 'argocd.argoproj.io/'), label)
  end
  t.press('<C-e><Esc>')
end

local function an_imported_constant_has_its_fix_and_its_suggestions()
  t.edit(enter('Pulumi.yaml', 'job.py', 'waits.py'), 'waits.py')
  t.finds({ 'wait-for-condition' })
  vim.api.nvim_win_set_cursor(0, { 2, 20 })
  t.choose_action('Change to')
  has_status('')
  t.finds({})
  t.press('0fCcw')
  t.accept('Failed')
  t.press('<Esc>')
  t.same(vim.fn.getline(2), 'WAIT = "condition=Failed"')
  vim.cmd('silent write')
  vim.fn.chdir(t.project({}))
end

local function a_rename_is_reported_until_it_has_an_alias_or_is_committed()
  local folder = enter('Pulumi.yaml', 'space.py')
  t.edit(folder, 'space.py')
  t.press('4Gf"lciwshop<Esc>')
  t.same(vim.fn.getline(4), 'k8s.core.v1.Namespace("shop", metadata={"name": "billing"})')
  t.finds({ 'rename-conflict' })
  t.choose_action('Add an alias')
  t.finds({})
  t.press('u')
  t.finds({ 'rename-conflict' })
  vim.cmd('silent write')
  t.commit(folder)
  t.finds({})
  vim.fn.chdir(t.project({}))
end

local function a_name_from_another_file_is_offered()
  t.edit(enter('Pulumi.yaml', 'account.py', 'pod.py', 'deploy.sh'), 'pod.py')
  has_status('iac-ls: 1 problem')
  t.press('3G$F"i')
  t.accept('builder')
  t.press('<Esc>')
  t.same(vim.fn.getline(3), 'k8s.core.v1.Pod("a", spec={"service_account_name": "builder"})')
  vim.cmd('silent write')
  vim.fn.chdir(t.project({}))
end

return {
  it_is_checked_with_no_file_open_and_the_quickfix_list_follows_it,
  a_repository_of_argo_cd_is_offered_only_its_keys,
  an_imported_constant_has_its_fix_and_its_suggestions,
  a_rename_is_reported_until_it_has_an_alias_or_is_committed,
  a_name_from_another_file_is_offered,
}
