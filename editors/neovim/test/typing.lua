-- Types the keystrokes in tests/fixtures/typing.json, which VS Code's tests type too.
local t = require('harness')

local function squeezed(text)
  return (text:gsub('[ \t]', ''))
end

--- Gives a menu the time to open wrongly, and then presses Enter once no entry is chosen.
local function enter_without_menu()
  local later = vim.uv.now() + 500
  t.wait('no chosen entry', function()
    return vim.uv.now() > later and (vim.fn.pumvisible() == 0 or vim.fn.complete_info({ 'selected' }).selected == -1)
  end)
  t.press('<CR>')
end

local function type_out(case)
  local client = t.edit(t.project({ [case.file] = case.before:gsub('‸', '') }), case.file)
  if case.autotrigger then
    vim.lsp.completion.enable(true, client.id, 0, { autotrigger = true })
  end
  local lines = vim.split(vim.split(case.before, '‸')[1], '\n')
  t.press('i')
  vim.api.nvim_win_set_cursor(0, { #lines, #lines[#lines] })
  for _, step in ipairs(case.steps) do
    if step == 'enter' then
      enter_without_menu()
    elseif step.ask then
      t.press('<C-x><C-o>')
      t.menu_with(step.ask)
    elseif step.key then
      t.press(('<%s>'):format(step.key:gsub('Arrow', '')))
    elseif step.accept then
      t.accept(step.accept)
    elseif step.offered then
      t.accept_offered(step.offered)
    elseif step.first then
      t.same(t.menu_with(step.first)[1], step.first)
      t.accept_offered(step.first)
    else
      for key in step.type:gmatch('.') do
        t.press(key)
      end
    end
  end
  t.press('<Esc>')
  assert(squeezed(t.text()):find(squeezed(case.after), 1, true), ('%s:\n%s'):format(case.name, t.text()))
end

local tests = {
  function()
    t.edit(t.project({ ['a.yaml'] = 'annotations:\n  pulumi.com/waitFor: ' }), 'a.yaml')
    t.press('GAj<Esc>')
    t.finds({ 'wait-for-syntax' })
  end,
}
for _, case in ipairs(vim.json.decode(t.fixture('../typing.json'))) do
  table.insert(tests, function()
    type_out(case)
  end)
end
return tests
