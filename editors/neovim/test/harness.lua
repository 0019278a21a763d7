-- The tests run in a coroutine, because Neovim reads typed keys only while its main loop is free.
local M = {}

M.plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))))
M.fixtures = vim.fs.normalize(M.plugin .. '/../../tests/fixtures/editor')

function M.same(actual, expected)
  assert(vim.deep_equal(actual, expected), ('expected %s\ngot %s'):format(vim.inspect(expected), vim.inspect(actual)))
end

function M.wait(what, condition)
  local deadline = vim.uv.now() + 60000
  while not condition() do
    if vim.uv.now() > deadline then
      error(('gave up waiting for %s in\n%s'):format(what, M.text()))
    end
    coroutine.yield()
  end
end

function M.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
end

function M.fixture(name)
  return table.concat(vim.fn.readfile(M.fixtures .. '/' .. name), '\n')
end

function M.write(folder, name, text)
  vim.fn.mkdir(vim.fs.dirname(folder .. '/' .. name), 'p')
  vim.fn.writefile(vim.split(text, '\n'), folder .. '/' .. name)
end

--- Creates a folder with these files, and returns its path.
function M.project(files)
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder, 'p')
  for name, text in pairs(files) do
    M.write(folder, name, text)
  end
  return folder
end

--- Opens a file, and returns the client once it is attached.
function M.edit(folder, name)
  vim.cmd('silent edit! ' .. vim.fn.fnameescape(folder .. '/' .. name))
  M.wait('the server to attach to ' .. name, function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end)
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

--- Waits until the buffer has exactly these findings.
function M.finds(rules)
  M.wait(vim.inspect(rules), function()
    local found = vim.tbl_map(function(diagnostic)
      return diagnostic.code
    end, vim.diagnostic.get(0))
    table.sort(found)
    return vim.deep_equal(found, rules)
  end)
end

--- With several matches Neovim would prompt, so only one action may pass the filter.
function M.choose_action(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

--- Presses keys, and waits until Neovim has read them.
function M.press(keys)
  vim.api.nvim_input(keys)
  M.wait('the keys ' .. keys, function()
    return vim.fn.getchar(1) == 0
  end)
  coroutine.yield()
end

--- Returns the labels in Neovim's own completion menu, once that has `label`.
function M.menu_with(label)
  local function labels()
    return vim.tbl_map(function(item)
      return item.abbr
    end, vim.fn.pumvisible() == 1 and vim.fn.complete_info({ 'matches' }).matches or {})
  end
  M.wait(label .. ' in the menu', function()
    return vim.list_contains(labels(), label)
  end)
  return labels()
end

--- Accepts an entry of a menu that opens by itself.
function M.accept_offered(label)
  local is_done = false
  local index = vim.fn.index(M.menu_with(label), label)
  vim.api.nvim_create_autocmd('CompleteDone', {
    once = true,
    callback = function()
      is_done = true
    end,
  })
  vim.api.nvim_select_popupmenu_item(index, true, true, {})
  M.wait('the entry to be accepted', function()
    return is_done
  end)
end

function M.accept(label)
  M.press('<C-x><C-o>')
  M.accept_offered(label)
end

function M.git(folder, ...)
  local git = { 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false' }
  M.same(vim.system(vim.list_extend(git, { ... }), { cwd = folder }):wait().code, 0)
end

function M.commit(folder)
  M.git(folder, 'init')
  M.git(folder, 'add', '.')
  M.git(folder, 'commit', '-m', 'Change')
end

function M.run(tests)
  local run = coroutine.create(function()
    for _, test in ipairs(tests) do
      test()
    end
    io.write(('\nneovim: %d passed, 0 failed\n'):format(#tests))
    vim.cmd('qall!')
  end)
  local function step()
    local ok, failure = coroutine.resume(run)
    if not ok then
      io.write(debug.traceback(run, failure), '\n')
      vim.cmd('cquit!')
    end
    vim.defer_fn(step, 20)
  end
  vim.schedule(step)
end

return M
