-- Checked blocks and values for Pandoc (--lua-filter pulsecheck.lua) and for Quarto (filters: [pulsecheck.lua]).
--
-- The program `pulsecheck`, which has to be on the PATH, judges them and writes their elements.
-- This file does what needs the host itself: reading Markdown, and making Quarto's own nodes.

local LATEX = [[
\usepackage{amssymb, graphicx, tikz}
\newsavebox{\pulsecheckbox}
\newcommand{\pulsecheckshrunk}[2][1]{\sbox{\pulsecheckbox}{#2}%
  \ifdim\wd\pulsecheckbox>#1\linewidth\resizebox{#1\linewidth}{!}{\usebox{\pulsecheckbox}}%
  \else\usebox{\pulsecheckbox}\fi}
\newcommand{\pulsecheckfitted}[1]{\pulsecheckshrunk[.92]{$\displaystyle #1$}}
]]

local is_latex = FORMAT == "latex" or FORMAT == "beamer"
local has_output, keeps_solutions, left_out = false, false, 0

local function is_on(value)
  return value ~= nil and pandoc.utils.stringify(value) == "true"
end

-- Solutions

local function is_solution(element)
  local function is_class(class)
    return class:lower() == "solution"
  end
  return (element.identifier or ""):match("^sol%-") or pandoc.List(element.classes or {}):find_if(is_class)
end

local function marked(blocks)
  return pandoc.Div(blocks, pandoc.Attr("", { "pulsecheck-solution" }))
end

-- A heading that is a solution takes its section with it.
local function mark_solutions(blocks)
  local all, section, level = pandoc.List(), nil, 0
  for _, block in ipairs(blocks) do
    if section and block.t == "Header" and block.level <= level then
      all:insert(marked(section))
      section = nil
    end
    if not section and block.t == "Header" and is_solution(block) then
      section, level = pandoc.List(), block.level
    end
    (section or all):insert(block.t == "Div" and is_solution(block) and marked({ block }) or block)
  end
  if section then
    all:insert(marked(section))
  end
  return all
end

local function mark_quarto_solution(data, node)
  if data.type == "Solution" or is_solution(data.attr or data) then
    return marked({ node })
  end
end

local function unless_asked(content)
  if keeps_solutions then
    return content
  end
  left_out = left_out + 1
  return {}
end

local SOLUTIONS = {
  Div = function(div)
    return div.classes:includes("pulsecheck-solution") and unless_asked(div.content) or nil
  end,
  Span = function(span)
    return is_solution(span) and unless_asked(span) or nil
  end,
}

-- With `code-tools`, Quarto puts the whole source into the page.
local function without_source(div)
  if left_out > 0 and div.classes:includes("quarto-embedded-source-code") then
    return pandoc.Div({ pandoc.CodeBlock("The source is left out, since it has solutions.") }, div.attr)
  end
end

-- Judging

local function judge(document)
  keeps_solutions = is_on(document.meta.solutions)
  local arguments = pandoc.List({ "filter", FORMAT })
  if quarto then
    arguments:extend({ "--quarto", quarto.doc.input_file })
  else
    arguments:extend(PANDOC_STATE.input_files)
  end
  if is_on(document.meta["pulsecheck-draft"]) then
    arguments:insert("--draft")
  end
  if document.meta["pulsecheck-budget"] then
    arguments:extend({ "--budget", pandoc.utils.stringify(document.meta["pulsecheck-budget"]) })
  end
  local is_judged, judged = pcall(pandoc.utils.run_json_filter, document, "pulsecheck", arguments)
  if not is_judged then
    -- The program has said why, unless it could not be started.
    if not tostring(judged):find("error status") then
      io.stderr:write(tostring(judged), "\nThe filter needs the program `pulsecheck` on the PATH.\n")
    end
    os.exit(1)
  end
  return judged
end

-- The host's own elements

local function read_markdown(raw)
  if raw.format == "pulsecheck-markdown" then
    -- In a span, text that starts like a list or a heading stays text.
    local first = pandoc.read("[" .. raw.text .. "]{}", "markdown").blocks[1]
    return first.content[1].t == "Span" and first.content[1].content or pandoc.Str(raw.text)
  end
end

local function figure(label, caption, body)
  local picture = body[1].content[1]
  if #caption == 0 and label == "" then
    return pandoc.Para({ picture })
  elseif pandoc.Figure then
    return pandoc.Figure(body, { long = { pandoc.Plain(caption) } }, pandoc.Attr(label))
  elseif picture.t == "Image" then
    return pandoc.Para({ pandoc.Image(caption, picture.src, "fig:", pandoc.Attr(label)) })
  end
  -- Before Pandoc 3, only an image can be a figure.
  local function tex(text)
    return pandoc.List({ pandoc.RawInline("latex", text) })
  end
  local anchor = label == "" and "" or "\\label{" .. label .. "}"
  local opening = tex("\\begin{figure}\\centering" .. picture.text .. "\\caption{")
  return pandoc.Plain(opening .. caption .. tex("}" .. anchor .. "\\end{figure}"))
end

local function own_element(div)
  local class, label, kind = div.classes[1], div.identifier, div.attributes.kind
  if class == "pulsecheck-output" then
    has_output = true
    return div.content
  elseif class ~= "pulsecheck-float" and class ~= "pulsecheck-statement" then
    return nil
  end
  local body = div.content
  local title = body:remove(1).content
  if class == "pulsecheck-statement" then
    local node = { identifier = label, name = #title > 0 and title or nil, div = pandoc.Div(body), type = kind }
    return (quarto[kind == "Proof" and "Proof" or "Theorem"](node))
  elseif quarto and label ~= "" then
    local caption = { pandoc.Plain(title) }
    return (quarto.FloatRefTarget({ attr = pandoc.Attr(label), type = kind, content = body, caption_long = caption }))
  end
  return figure(label, title, body)
end

local function finish(meta)
  if left_out > 0 then
    io.stderr:write(("pulsecheck: %d solution(s) left out; `solutions: true` keeps them\n"):format(left_out))
  end
  if not (has_output and is_latex) then
    return nil
  elseif quarto then
    quarto.doc.include_text("in-header", LATEX)
    return nil
  end
  -- `-H FILE` sets this variable, and would hide the same entry of the front matter.
  local variables = PANDOC_WRITER_OPTIONS.variables
  local given = meta["header-includes"] or {}
  local includes = pandoc.utils.type(given) == "List" and given or pandoc.List({ meta["header-includes"] })
  includes:insert(pandoc.MetaBlocks({ pandoc.RawBlock("latex", LATEX) }))
  meta["header-includes"] = pandoc.MetaList(includes)
  if variables["header-includes"] then
    io.stderr:write("pulsecheck: with -H, put these lines into that file:\n" .. LATEX)
  end
  return meta
end

return {
  { Blocks = mark_solutions },
  { Proof = mark_quarto_solution, Callout = mark_quarto_solution, Tabset = mark_quarto_solution },
  { Pandoc = judge },
  SOLUTIONS,
  { Div = without_source },
  { RawInline = read_markdown },
  { Div = own_element },
  { Meta = finish },
}
