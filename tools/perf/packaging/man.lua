-- SPDX-License-Identifier: GPL-2.0
-- A pandoc filter that gives a page of the manual the shape of a man page. man.sh sets:
--   PAGE      the page's file name, without .md
--   HELP      what the command prints for -h; empty for a guide
--   SECTIONS  NAME.SECTION for every page
--   docdir    where the Markdown pages are installed

local TERMINAL, MARGIN, GAP = 80, 7, 3 -- columns: in all, left of the text, and between cells
local PANDOC_WIDTH = 70 -- what its man writer takes for a table's whole width
local SHORT_KEY = 20 -- a first column of up to this width is not wrapped
local MANY_COLUMNS = 5 -- from here on, a table is one of figures
local MOST_LINES = 4 -- in a table's cell

local page, help = os.getenv("PAGE"), os.getenv("HELP")
local stringify = pandoc.utils.stringify
local sections, see_also = {}, { ["perf-brbe"] = true }

for name, section in os.getenv("SECTIONS"):gmatch("(%S+)%.(%d)") do
	sections[name] = section
end

local function words(text)
	local list = pandoc.List()

	for word in text:gmatch("%S+") do
		list:extend(#list > 0 and { pandoc.Space(), pandoc.Str(word) } or { pandoc.Str(word) })
	end
	return list
end

local function man_name(name)
	return name == "perf-brbe" and name or "perf-brbe-" .. name
end

local function reference(name)
	return pandoc.Span({ pandoc.Strong(man_name(name)), pandoc.Str("(" .. sections[name] .. ")") })
end

local function link(element)
	local file = element.target:gsub("#.*", "")
	local name = file:match("^([^/]+)%.md$")
	local place

	if file == "" or name == page or stringify(element) == element.target then
		return element.content
	elseif sections[name] then
		see_also[name] = true
		place = reference(name)
		if stringify(element) == name then
			return place
		end
	elseif file:match("^%a+://") then
		place = pandoc.Str(element.target)
	else
		place = pandoc.Emph(os.getenv("docdir") .. "/" .. file:gsub("%.%./", ""))
	end
	return element.content .. { pandoc.Space(), pandoc.Str("("), place, pandoc.Str(")") }
end

local function inlines_of(cell)
	return pandoc.utils.blocks_to_inlines(cell)
end

local function longest(text, pattern)
	local width = 0

	for part in text:gmatch(pattern) do
		width = math.max(width, utf8.len(part))
	end
	return width
end

-- Gives each column its longest word, then the rest to whichever wraps most. Also returns how many
-- lines the tallest cell takes.
local function share_width(simple)
	local widths, wanted, room = {}, {}, TERMINAL - MARGIN - 2 + GAP
	local function lines(column) return wanted[column] / widths[column] end
	local function tallest()
		local found = 1

		for column in ipairs(widths) do
			found = lines(column) > lines(found) and column or found
		end
		return found
	end

	for column, header in ipairs(simple.headers) do
		local text = stringify(inlines_of(header))

		for _, row in ipairs(simple.rows) do
			text = text .. "\n" .. stringify(inlines_of(row[column]))
		end
		widths[column], wanted[column] = math.max(1, longest(text, "%S+")), longest(text, "[^\n]+")
		if column == 1 and wanted[1] <= SHORT_KEY and #simple.headers < MANY_COLUMNS then
			widths[1] = math.max(1, wanted[1])
		end
		room = room - widths[column] - GAP
	end
	while room > 0 and lines(tallest()) > 1 do
		local column = tallest()

		widths[column], room = widths[column] + 1, room - 1
	end
	return pandoc.List(widths), room < 0 and math.huge or lines(tallest())
end

local function labelled(header, cell)
	local label = inlines_of(header)

	return (#label > 0 and { pandoc.Emph(label), pandoc.Str(":"), pandoc.Space() } or {})
		.. inlines_of(cell)
end

local function row_as_item(row, headers)
	local text = pandoc.List()
	local between = #row >= MANY_COLUMNS and { pandoc.Str(";"), pandoc.Space() }
		or { pandoc.RawInline("man", "\n.br\n") }

	for column = 2, #row do
		if #inlines_of(row[column]) > 0 then
			text:extend(#text > 0 and between or {})
			text:extend(#row > 2 and labelled(headers[column], row[column]) or inlines_of(row[column]))
		end
	end
	return { labelled(headers[1], row[1]), { { pandoc.Plain(text) } } }
end

-- A table that cannot be read at a terminal's width becomes a list, tagged by its first column.
local function fit_table(element)
	local simple = pandoc.utils.to_simple_table(element)
	local widths, lines = share_width(simple)

	if lines > (#widths >= MANY_COLUMNS and 2 or 1) * MOST_LINES then
		local key = {}

		return pandoc.DefinitionList(simple.rows:map(function(row)
			key = #inlines_of(row[1]) > 0 and row[1] or key
			row[1] = key
			return row_as_item(row, simple.headers)
		end))
	end
	simple.headers = simple.headers:map(function(cell)
		return { pandoc.Plain({ pandoc.Emph(inlines_of(cell)) }) }
	end)
	simple.widths = widths:map(function(width) return width / PANDOC_WIDTH end)
	-- tbl sees page breaks even on a terminal, unless room for the whole table is asked for.
	return {
		pandoc.RawBlock("man", (".if n .ne %d"):format((#simple.rows + 2) * 2 * MOST_LINES)),
		pandoc.utils.from_simple_table(simple),
	}
end

-- Wide output moves left, as far as the edge, rather than wrap.
local function fit_code(element)
	local column = math.max(0, math.min(MARGIN + 4, TERMINAL - longest(element.text, "[^\n]+")))

	return {
		pandoc.RawBlock("man", (".RS %d"):format(column - 2 * MARGIN)),
		element,
		pandoc.RawBlock("man", ".RE"),
	}
end

local function heading(element)
	element.level = element.level - 1
	if element.level == 1 then
		element.content = words(stringify(element):upper())
	end
	return element
end

local function options()
	local items = pandoc.List()

	for names, value, text in help:gmatch("\n +(%-[^\n]-%-[%w-]+) (%S*) +([^\n]+)") do
		local tag = { pandoc.Strong(names), pandoc.Space(), pandoc.Emph(value) }

		items:insert({ value == "" and { tag[1] } or tag, { { pandoc.Plain(words(text)) } } })
	end
	return #items > 0 and { pandoc.Header(1, "OPTIONS"), pandoc.DefinitionList(items) } or {}
end

local function opening(title)
	local usage = help:match("^usage: ([^\n]+)")
	local summary = help:match("^[^\n]+\n\n(%u[^\n]+)%.\n") or title
	local blocks = pandoc.List({
		pandoc.Header(1, "NAME"),
		pandoc.Para(words(man_name(page) .. " - " .. summary)),
	})

	if usage then
		local command, rest = usage:match("^([%l -]+) (.*)")

		blocks:insert(pandoc.Header(1, "SYNOPSIS"))
		blocks:insert(pandoc.Para({ pandoc.Strong(command), pandoc.Space(), pandoc.Str(rest) }))
	end
	return blocks .. { pandoc.Header(1, "DESCRIPTION") }
end

local function closing()
	local names = pandoc.List()
	local line = pandoc.List({ pandoc.Strong("perf"), pandoc.Str("(1)") })

	see_also[page] = nil
	for name in pairs(see_also) do
		names:insert(name)
	end
	names:sort(function(a, b) return sections[a] .. man_name(a) < sections[b] .. man_name(b) end)
	for _, name in ipairs(names) do
		line:extend({ pandoc.Str(","), pandoc.Space(), reference(name) })
	end
	return { pandoc.Header(1, "SEE ALSO"), pandoc.Para(line) }
end

local function document(doc)
	local title = stringify(doc.blocks:remove(1))
	local body = pandoc.walk_block(pandoc.Div(doc.blocks), { Header = heading }).content
	local _, first = body:find_if(function(block) return block.t == "Header" end)
	local blocks = opening(title)

	body:insert(first or #body + 1, pandoc.Div(options()))
	doc.meta.title = man_name(page):upper()
	doc.meta.section = sections[page]
	return pandoc.Pandoc(blocks .. body .. closing(), doc.meta)
end

return {
	{
		Link = link,
		Image = function() return {} end,
		Code = function(element) return pandoc.Strong(words(element.text)) end,
	},
	{ Table = fit_table, CodeBlock = fit_code },
	{ Pandoc = document },
}
