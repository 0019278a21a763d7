-- A suggestion brings its own closers, and Neovim has no way to type over them.
local M = {}

local openers = { [')'] = '(', [']'] = '[', ['}'] = '{', ['"'] = '"', ["'"] = "'" }
-- The last annotation key on a line, or else a path that stands on its own line.
local anchors = { '^.*(["\']pulumi%.com/.*)', '^.*(["\']upjet%.crossplane%.io/.*)', '^.*(jsonpath=.*)' }

---@param text string
---@param character string
---@return integer
local function count(text, character)
  return #vim.split((text:gsub('\\.', '')), character, { plain = true }) - 1
end

--- Whether `typed` closes something in an annotation that the next character closes already.
---@param before string
---@param typed string
---@param after string
---@return boolean
local function is_closed_already(before, typed, after)
  local opener = openers[typed]
  if not opener or not vim.startswith(after, typed) or vim.endswith(before, '\\') then
    return false
  end
  local inside = before:match(anchors[1]) or before:match(anchors[2]) or before:match(anchors[3])
  if not inside then
    return false
  end
  local whole = inside .. after
  if opener == typed then
    return count(inside, typed) % 2 == 1 and count(whole, typed) % 2 == 0
  end
  return count(inside, opener) > count(inside, typed) and count(whole, opener) <= count(whole, typed)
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
        vim.api.nvim_feedkeys(vim.keycode('<Del>'), 'in', false)
      end
    end,
  })
end

return M
