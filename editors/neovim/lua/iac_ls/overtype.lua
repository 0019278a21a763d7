-- Lets the user type over the closing quotes and brackets that a suggestion inserted, which Neovim cannot do by itself.
local M = {}

local openers = { [')'] = '(', [']'] = '[', ['}'] = '{' }

---@param text string
---@param character string
---@return integer
local function count(text, character)
  return #vim.split(text, character, { plain = true }) - 1
end

---@param before string
---@param typed string
---@param after string
---@return boolean
local function closes_path(before, typed, after)
  local lead, path = before:match('^(.*)jsonpath=(.*)$')
  local opener = openers[typed]
  if not (path and opener) then
    return false
  end
  local quote = lead:match('["\'`]$')
  if quote and path:find(quote, 1, true) then
    return false
  end
  local whole = path .. (quote and vim.split(after, quote, { plain = true })[1] or after)
  return count(path, opener) > count(path, typed) and count(whole, opener) <= count(whole, typed)
end

--- Returns the text from the start of a known annotation's key, with any quote, or an empty string.
---@param before string
---@return string
local function from_annotation_key(before)
  for _, domain in ipairs(require('iac_ls.attach').files.domains) do
    local entry = before:match('^.*(["\']' .. vim.pesc(domain) .. '/.*)')
      or before:match('^%s*(' .. vim.pesc(domain) .. '/.*)')
    if entry then
      return entry
    end
  end
  return ''
end

--- Tells whether `typed` closes an annotation's string, or a bracket of its path, that the next character already
--- closes.
---@param line string
---@param typed string
---@param rest string
---@return boolean
local function is_closed_already(line, typed, rest)
  local before, after = line:gsub('\\.', ''), rest:gsub('\\.', '')
  if not vim.startswith(rest, typed) or vim.endswith(before, '\\') then
    return false
  end
  local entry = from_annotation_key(before)
  if typed == '"' or typed == "'" then
    return count(entry, typed) % 2 == 1 and count(entry .. after, typed) % 2 == 0
  end
  local is_in_go_wrapper = entry:find('^"[^"]*"[%]:= ]+%w+%.String%("[^"]*"$') ~= nil
  return closes_path(before, typed, after) or (typed == ')' and is_in_go_wrapper)
end

---@param buffer integer
function M.enable(buffer)
  local group = vim.api.nvim_create_augroup('iac_ls.overtype', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd('InsertCharPre', {
    group = group,
    buffer = buffer,
    callback = function()
      local line, column = vim.api.nvim_get_current_line(), vim.api.nvim_win_get_cursor(0)[2]
      local is_inserting = vim.startswith(vim.fn.mode(), 'i')
      if is_inserting and is_closed_already(line:sub(1, column), vim.v.char, line:sub(column + 1)) then
        vim.v.char = ''
        vim.api.nvim_feedkeys(vim.keycode('<C-g>U<Right>'), 'in', false)
      end
    end,
  })
end

return M
