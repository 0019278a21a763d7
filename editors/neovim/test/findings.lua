-- Every file is reached, and its findings stay current without a keystroke.
local t = require('harness')

local crd = t.fixture('../widget-crd.yaml')

local wait = 'kubectl wait deploy/a --for=condition=Ready'
local commands = {
  [ [[\v\.(sh|bash)$|^deploy$]] ] = '#!/bin/sh\n' .. wait,
  [ [[\v\cmakefile$|\.mk$]] ] = 'a:\n\t' .. wait,
  [ [[\v\c(docker|container)file]] ] = 'FROM a\nRUN ' .. wait,
  [ [[\v\.mdx?$]] ] = '```sh\n' .. wait .. '\n```',
}

--- Returns a text with one finding, in the language of the file `name`, and that finding's rule.
local function mistake_for(name)
  if name:find('.json', 1, true) then
    return '{"annotations": {"pulumi.com/patchForce": true}}', 'annotation-not-string'
  end
  for pattern, text in pairs(commands) do
    if vim.regex(pattern):match_str(name) then
      return text, 'wait-for-condition'
    end
  end
  local has_slashes = vim.regex([[\v\.([cm]?[jt]sx?|go|cs|java)$]]):match_str(name)
  return (has_slashes and '//' or '#') .. ' iac-ls: ignore[nothing]', 'unused-ignore'
end

local function every_file_that_check_reads_is_served()
  local folder = t.project({ ['main.tf'] = t.fixture('main.tf'), ['iac-ls.toml'] = '' })
  t.edit(folder, 'main.tf')
  t.finds({ 'timeout-duration' })
  local listed = require('iac_ls.attach').files
  local names = vim.list_extend({ 'B.YAML', 'site.yml', 'Dockerfile.prod', 'deploy' }, listed.names)
  for _, ending in ipairs(listed.endings) do
    table.insert(names, 'a' .. ending)
  end
  vim.filetype.add({ filename = { ['site.yml'] = 'yaml.ansible' } })
  for _, name in ipairs(names) do
    local text, rule = mistake_for(name)
    t.write(folder, name, text)
    t.edit(folder, name)
    t.finds({ rule })
  end
end

local function findings_follow_a_crd_a_setting_the_configuration_file_and_a_version()
  local files = { ['widget.yaml'] = t.fixture('widget.yaml'), ['crd.yaml'] = crd, ['Pulumi.yaml'] = 'runtime: nodejs' }
  local folder = t.project(files)
  local client = t.edit(folder, 'widget.yaml')
  t.finds({ 'wait-for-path' })
  client.settings = { ['iac-ls'] = { rules = { ['wait-for-path'] = 'off' } } }
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  t.finds({})
  t.write(folder, 'iac-ls.toml', 'rules.wait-for-path = "error"')
  t.finds({ 'wait-for-path' })
  t.write(folder, 'crd.yaml', (crd:gsub('phase:', 'phaze:')))
  t.finds({})
  t.write(folder, 'package.json', '{"dependencies": {"@pulumi/kubernetes": "4.17.0"}}')
  t.finds({ 'needs-newer-version' })
end

local function findings_follow_a_commit()
  local folder = t.project({ ['main.tf'] = t.fixture('main.tf') })
  t.commit(folder)
  t.write(folder, 'main.tf', (t.fixture('main.tf'):gsub('var.password', 'var.other')))
  t.edit(folder, 'main.tf')
  t.finds({ 'timeout-duration', 'write-only-stale' })
  t.commit(folder)
  t.finds({ 'timeout-duration' })
end

local function an_action_turns_a_proposal_on_and_an_error_shows_until_it_is_mended()
  local folder = t.project({ ['a.yaml'] = t.fixture('widget.yaml'):gsub('waitFor.*', 'skipAwait: ready') })
  t.edit(folder, 'a.yaml')
  t.finds({ 'unreleased-feature' })
  vim.api.nvim_win_set_cursor(0, { 5, 28 })
  t.choose_action('Turn on the')
  t.finds({})
  t.same(vim.fn.readfile(folder .. '/iac-ls.toml'), { 'proposals = ["skip-await-modes"]' })

  local status = require('iac_ls.status')
  t.write(folder, 'iac-ls.toml', 'colour = true')
  t.wait('the error', function()
    return status.text() == 'iac-ls: configuration error'
  end)
  assert(table.concat(vim.fn.readfile(vim.lsp.log.get_filename())):find(folder .. '/iac-ls.toml:1', 1, true))
  t.write(folder, 'iac-ls.toml', '')
  t.wait('the error to go', function()
    return #status.errors() == 0
  end)
end

return {
  every_file_that_check_reads_is_served,
  findings_follow_a_crd_a_setting_the_configuration_file_and_a_version,
  findings_follow_a_commit,
  an_action_turns_a_proposal_on_and_an_error_shows_until_it_is_mended,
}
