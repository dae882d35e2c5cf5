package doc

import (
	"regexp"
	"slices"
	"strings"
)

// Markdown is the document in GitHub's Markdown. Of its text only code becomes markup.
func (d Document) Markdown() string {
	parts := []string{"# " + inline(d.title, false)}
	for _, s := range d.sections {
		if s.Title != "" {
			parts = append(parts, "## "+s.Title)
		}
		parts = append(parts, paragraphs(s.Blocks))
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func paragraphs(blocks []Block) string { return joined(Each(blocks, Block.markdown), "\n\n") }

func joined(parts []string, with string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), with)
}

func (l Line) markdown() string { return startsNoBlock(l.inline(false)) }

func (l Line) inline(inCell bool) string {
	return joined(Each(l, func(s Span) string {
		switch text := inline(s.Text, inCell); {
		case text == "":
			return ""
		case s.Role == Command:
			return codeSpan(s.Text, inCell)
		case s.Role == Label && !inCell:
			return `**\[` + text + `\]**`
		case s.Role == Label || s.Role == Name:
			return "**" + text + "**"
		default:
			return text
		}
	}), " ")
}

func (q Quote) markdown() string {
	if len(q) == 0 {
		return ""
	}
	text := joined(Each(q, passage.markdown), "\n\n")
	return strings.Join(Each(strings.Split(text, "\n"), func(l string) string {
		if l == "" {
			return ">"
		}
		return "> " + l
	}), "\n")
}

func (p passage) markdown() string {
	if p.Code {
		code := strings.Join(p.Lines, "\n")
		if strings.Contains(code, "```") {
			return strings.Join(prefixed("    ", p.Lines), "\n") // nothing in it can end an indented block
		}
		return "```\n" + code + "\n```"
	}
	return strings.Join(Each(p.Lines, func(l string) string {
		return strings.Repeat("&nbsp;", len(l)-len(strings.TrimLeft(l, " "))) + startsNoBlock(inline(l, false))
	}), "  \n")
}

func (e Entry) markdown() string { return paragraphs(e.Blocks) }

func (tb Table) markdown() string {
	head := tb.Head
	if tb.Quoted != "" {
		head = append(slices.Clone(head), tb.Quoted)
	}
	rows := [][]string{head, slices.Repeat([]string{"---"}, len(head))}
	for _, r := range tb.Rows {
		texts := Each(r.Cells, func(cell Line) string { return cell.inline(true) })
		for _, p := range r.Quote {
			texts = append(texts, inline(p.Lines[0], true))
		}
		rows = append(rows, texts)
	}
	return strings.Join(Each(rows, func(texts []string) string { return "| " + strings.Join(texts, " | ") + " |" }), "\n")
}

var (
	markdownWord = regexp.MustCompile("(?:`[^`]+`|[^ ])+")
	aroundCode   = regexp.MustCompile("^([^`]*)`([^`]+)`([^`]*)$")
	// Renderers link addresses, names and numbers even when they are escaped. Only code is safe from that.
	linkable   = regexp.MustCompile(`(?i)//|www\.|@|#\d|[^.]\.\pL[\pL\pN]|\d\.\d+\.\d+\.\d`)
	markup     = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#$]")
	blockStart = regexp.MustCompile(`^(\d*)([-+=:.)])`)
)

// inline escapes one line of text, and keeps its code spans.
func inline(text string, inCell bool) string {
	escaped := func(text string) string { return markup.ReplaceAllString(text, `\$0`) }
	return markdownWord.ReplaceAllStringFunc(strings.Trim(text, " "), func(word string) string {
		if m := aroundCode.FindStringSubmatch(word); m != nil && !linkable.MatchString(m[1]) && !linkable.MatchString(m[3]) {
			return escaped(m[1]) + codeSpan(m[2], inCell) + escaped(m[3])
		}
		if linkable.MatchString(word) {
			return codeSpan(word, inCell)
		}
		return escaped(word)
	})
}

func startsNoBlock(text string) string { return blockStart.ReplaceAllString(text, `$1\$2`) }

func codeSpan(code string, inCell bool) string {
	// Renderers disagree about a pipe within a cell's code, so it goes between two spans.
	if inCell && strings.Contains(code, "|") {
		return strings.Join(Each(strings.Split(code, "|"), func(part string) string { return codeSpan(part, false) }), `\|`)
	}
	// Some renderers give up on a long fence, which would set the code free, so none is longer than two.
	switch code = strings.ReplaceAll(code, "``", "`‹U+0060›"); {
	case code == "":
		return ""
	case strings.Contains(code, "`"):
		return "`` " + code + " ``"
	}
	return "`" + code + "`"
}
