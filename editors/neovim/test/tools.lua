-- Tests the features of each tool, and the files that need no server.
local t = require('harness')

local crd = t.fixture('../widget-crd.yaml')

local function has_text(expected)
  t.wait(expected, function()
    return t.text() == expected
  end)
end

local function a_readme_or_a_script_starts_nothing_until_it_has_a_wait()
  local folder = t.project({
    ['README.md'] = 'Install pulumi and kubectl.',
    ['a.sh'] = 'protoc --version &\nwait',
    ['iac-ls.toml'] = '',
  })
  local function servers()
    return vim.tbl_filter(function(client)
      return client.root_dir == folder
    end, vim.lsp.get_clients({ _uninitialized = true }))
  end
  for _, name in ipairs({ 'README.md', 'a.sh' }) do
    vim.cmd('silent edit! ' .. vim.fn.fnameescape(folder .. '/' .. name))
    t.press('Go# more<Esc>')
    t.same(#servers(), 0)
  end
  t.press('ooc wait deploy/a --for=condition=Ready')
  t.wait('the server to start', function()
    return #servers() == 1
  end)
  t.press('<Esc>')
end

local function a_wait_in_a_script_is_fixed_and_completed()
  local script = 'kubectl %s\nkubectl wait job/a --for=%s'
  t.edit(t.project({ ['a.sh'] = script:format('wait deploy/a --for=condition=Ready', 'delete') }), 'a.sh')
  t.finds({ 'wait-for-condition' })
  vim.api.nvim_win_set_cursor(0, { 1, vim.diagnostic.get(0)[1].col })
  t.choose_action('Use `rollout status`')
  t.finds({})
  t.press('G$ciw')
  t.accept('condition=Complete')
  t.press('<Esc>')
  has_text(script:format('rollout status deploy/a --timeout=30s', 'condition=Complete'))
end

local function a_workflow_that_only_waits_is_checked()
  local workflow = 'jobs:\n  a:\n    steps:\n      - run: kubectl wait deploy/a --for=condition=Ready'
  t.edit(t.project({ ['ci.yml'] = workflow }), 'ci.yml')
  t.finds({ 'wait-for-condition' })
end

local function so_are_values_that_only_have_a_lifecycle_annotation()
  for _, key in ipairs({ 'helm.sh/hook', 'argocd.argoproj.io/hook', 'kustomize.toolkit.fluxcd.io/prune' }) do
    t.edit(t.project({ ['values.yaml'] = ('annotations:\n  %s: presync'):format(key) }), 'values.yaml')
    t.finds({ 'annotation-value' })
  end
end

local function one_action_migrates_a_secret_in_two_files()
  local files = { ['main.tf'] = t.fixture('../secret/main.tf'), ['secret.tf'] = t.fixture('../secret/secret.tf') }
  local folder = t.project(files)
  t.edit(folder, 'main.tf')
  t.finds({ 'write-only-available' })
  vim.api.nvim_win_set_cursor(0, { 3, 2 })
  t.choose_action('Keep this secret out of the state')
  has_text(t.fixture('../secret/main.tf.expected'))
  t.finds({})
  vim.cmd.buffer(vim.fn.bufnr(folder .. '/secret.tf'))
  has_text(t.fixture('../secret/secret.tf.expected'))
end

local function a_step_of_a_path_leads_to_its_field_in_the_crd()
  local folder = t.project({ ['widget.yaml'] = t.fixture('widget.yaml'), ['crd.yaml'] = crd, ['iac-ls.toml'] = '' })
  t.edit(folder, 'widget.yaml')
  t.finds({ 'wait-for-path' })
  vim.api.nvim_win_set_cursor(0, { 5, 37 })
  vim.lsp.buf.definition()
  t.wait('the CRD', function()
    return vim.api.nvim_buf_get_name(0) == folder .. '/crd.yaml'
  end)
  t.same(vim.api.nvim_win_get_cursor(0), { 22, 12 })
end

local function a_readiness_check_is_completed_from_the_composed_kind()
  local composition = t.fixture('../composition.yaml')
  t.edit(t.project({ ['a.yaml'] = composition, ['crd.yaml'] = crd, ['iac-ls.toml'] = '' }), 'a.yaml')
  -- An object is compared with a string. That shows only once the CRD has been found.
  t.finds({ 'wait-for-value' })
  t.press('GA.ph')
  t.accept('phase')
  t.press('<Esc>')
  has_text(composition .. '.phase')
  t.finds({})
end

return {
  a_readme_or_a_script_starts_nothing_until_it_has_a_wait,
  a_wait_in_a_script_is_fixed_and_completed,
  a_workflow_that_only_waits_is_checked,
  so_are_values_that_only_have_a_lifecycle_annotation,
  one_action_migrates_a_secret_in_two_files,
  a_step_of_a_path_leads_to_its_field_in_the_crd,
  a_readiness_check_is_completed_from_the_composed_kind,
}
