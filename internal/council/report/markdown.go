package report

import (
	"regexp"
	"slices"
	"strings"
)

// Markdown is the document in GitHub's Markdown. Of a sitting's text only code becomes markup.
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

func paragraphs(blocks []block) string { return joined(mapped(blocks, block.markdown), "\n\n") }

func joined(parts []string, with string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), with)
}

func (l line) markdown() string { return startsNoBlock(l.inline(false)) }

func (l line) inline(inCell bool) string {
	return joined(mapped(l, func(s span) string {
		switch text := inline(s.Text, inCell); {
		case text == "":
			return ""
		case s.Role == command:
			return codeSpan(s.Text, inCell)
		case s.Role == label && !inCell:
			return `**\[` + text + `\]**`
		case s.Role == label || s.Role == name:
			return "**" + text + "**"
		default:
			return text
		}
	}), " ")
}

func (q quote) markdown() string {
	if len(q) == 0 {
		return ""
	}
	text := joined(mapped(q, passage.markdown), "\n\n")
	return strings.Join(mapped(strings.Split(text, "\n"), func(l string) string {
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
	return strings.Join(mapped(p.Lines, func(l string) string {
		return strings.Repeat("&nbsp;", len(l)-len(strings.TrimLeft(l, " "))) + startsNoBlock(inline(l, false))
	}), "  \n")
}

func (e entry) markdown() string { return paragraphs(e.Blocks) }

func (tb table) markdown() string {
	head := tb.Head
	if tb.Quoted != "" {
		head = append(slices.Clone(head), tb.Quoted)
	}
	rows := [][]string{head, slices.Repeat([]string{"---"}, len(head))}
	for _, r := range tb.Rows {
		texts := mapped(r.Cells, func(cell line) string { return cell.inline(true) })
		for _, p := range r.Quote {
			texts = append(texts, inline(p.Lines[0], true))
		}
		rows = append(rows, texts)
	}
	return strings.Join(mapped(rows, func(texts []string) string { return "| " + strings.Join(texts, " | ") + " |" }), "\n")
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
		return strings.Join(mapped(strings.Split(code, "|"), func(part string) string { return codeSpan(part, false) }), `\|`)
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
