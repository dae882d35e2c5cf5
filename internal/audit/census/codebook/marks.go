package codebook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Mark is all the ways in which one agent, or one review bot, shows itself.
type Mark struct {
	Name, Kind  string
	Logins      []string
	Addresses   []string // of an author or a co-author
	NameEndings []string `yaml:"name_endings"`
	Branches    []string // starts of one
	Subjects    []string // starts of one
	Lines       []string // starts of a line of a message
	Texts       []string // anywhere in a message
}

func (m *Mark) prepare() error {
	for _, texts := range []*[]string{&m.Logins, &m.Addresses, &m.NameEndings, &m.Branches, &m.Subjects, &m.Lines, &m.Texts} {
		if *texts = lower(*texts); slices.Contains(*texts, "") {
			return fmt.Errorf("the mark %q has an empty text, which everything would fit", m.Name)
		}
	}
	if m.Name == "" || m.Kind != "agent" && m.Kind != "reviewer" {
		return fmt.Errorf("the mark %q needs a name, and the kind agent or reviewer", m.Name)
	}
	return nil
}

// Found is the marks that something bears.
type Found struct {
	Agents   []string // sorted
	Reviewer bool
}

// Add takes in more.
func (f *Found) Add(more Found) {
	if f.Reviewer = f.Reviewer || more.Reviewer; len(more.Agents) > 0 {
		f.Agents = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Agents, more.Agents))))
	}
}

func (c *Codebook) find(fits func(*Mark) bool) (found Found) {
	for i := range c.Marks {
		if m := &c.Marks[i]; !fits(m) {
			continue
		} else if m.Kind == "agent" {
			found.Add(Found{Agents: []string{m.Name}})
		} else {
			found.Reviewer = true
		}
	}
	return found
}

func fitsOne(fits func(text, part string) bool, text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return fits(text, part) })
}

// Split parts "Name <address>", in lower case.
func Split(person string) (name, address string) {
	name, address, _ = strings.Cut(strings.ToLower(person), "<")
	address, _, _ = strings.Cut(address, ">")
	return strings.TrimSpace(name), strings.TrimSpace(address)
}

// InAuthor finds those of an account, or of "Name <address>".
func (c *Codebook) InAuthor(person string) Found {
	name, address := Split(person)
	return c.find(func(m *Mark) bool {
		return slices.Contains(m.Addresses, address) || slices.Contains(m.Logins, name) || fitsOne(strings.HasSuffix, name, m.NameEndings)
	})
}

// InBranch finds those of a branch's name.
func (c *Codebook) InBranch(branch string) Found {
	branch = strings.ToLower(branch)
	return c.find(func(m *Mark) bool { return fitsOne(strings.HasPrefix, branch, m.Branches) })
}

// InMessage finds those of a commit's message, or a pull request's.
func (c *Codebook) InMessage(message string) Found {
	message = strings.ToLower(message)
	found := c.find(func(m *Mark) bool {
		return fitsOne(strings.HasPrefix, message, m.Subjects) || fitsOne(strings.Contains, message, m.Texts) || fitsOne(startsALine, message, m.Lines)
	})
	for _, person := range CoAuthors(message) {
		found.Add(c.InAuthor(person))
	}
	return found
}

// A squash indents the messages that it quotes.
func startsALine(message, start string) bool {
	if strings.Contains(message, start) {
		for line := range strings.Lines(message) {
			if strings.HasPrefix(strings.TrimSpace(line), start) {
				return true
			}
		}
	}
	return false
}

// CoAuthors returns those whom a message credits, in lower case. A squash may leave a trailer anywhere.
func CoAuthors(message string) (people []string) {
	for line := range strings.Lines(strings.ToLower(message)) {
		if key, person, _ := strings.Cut(strings.TrimSpace(line), ":"); key == "co-authored-by" || key == "assisted-by" {
			people = append(people, person)
		}
	}
	return people
}

// IsBot reports whether an account, or "Name <address>", says that it is one, or is listed as one.
func (c *Codebook) IsBot(person string) bool {
	name, address := Split(person)
	return strings.HasSuffix(name, "[bot]") || strings.Contains(address, "[bot]@") || slices.Contains(c.Bots, cmp.Or(address, name))
}
