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

--- Accepts an entry of Neovim's own completion menu, and opens that menu if it is closed.
function M.accept(label)
  local function index()
    for position, item in ipairs(vim.fn.pumvisible() == 1 and vim.fn.complete_info({ 'items' }).items or {}) do
      if item.abbr == label then
        return position - 1
      end
    end
  end
  M.press('<C-x><C-o>')
  M.wait(label .. ' in the menu', index)
  vim.api.nvim_select_popupmenu_item(index(), true, true, {})
  M.wait('the menu to close', function()
    return vim.fn.pumvisible() == 0
  end)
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
