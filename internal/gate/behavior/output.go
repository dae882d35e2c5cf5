package behavior

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard/action"
)

const (
	outputShown = 8 << 10
	// outputKept is more, so that a secret which begins before the cut is seen whole.
	outputKept = 3 * outputShown
	// drainTime bounds the wait for a process that left its group, and still holds the pipe.
	drainTime = time.Second
)

// A capture keeps the end of what is written to a pipe.
type capture struct {
	reader, writer *os.File
	tail           chan string
}

func newCapture() (*capture, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &capture{reader, writer, make(chan string, 1)}
	go func() { c.tail <- readTail(reader) }()
	return c, nil
}

func readTail(from io.Reader) string {
	buffer, used := make([]byte, 8*outputKept), 0
	for {
		n, err := from.Read(buffer[used:])
		if used += n; err != nil {
			return string(buffer[max(0, used-outputKept):used])
		}
		if used == len(buffer) {
			used = copy(buffer, buffer[used-outputKept:])
		}
	}
}

func (c *capture) finish() string {
	c.writer.Close()
	defer c.reader.Close()
	defer time.AfterFunc(drainTime, func() { c.reader.Close() }).Stop()
	return <-c.tail
}

// envValue matches a value that is long enough to be a secret, whatever its name.
var envValue = regexp.MustCompile(`=[ \t]*["']?([^\s"']{12,})`)

// presentable cuts output to size, less secrets. Those of the env files are
// known even where they are printed without their names.
func presentable(output string, s Setting) string {
	if output == "" {
		return ""
	}
	files := envFiles(s)
	secrets := redact.Find(outputKept, append([]string{output}, files...)...)
	for _, text := range files {
		for _, value := range envValue.FindAllStringSubmatch(text, -1) {
			secrets = append(secrets, value[1])
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	text := secrets.Hide(output, outputKept)
	if s.Uncontained { // files then have the same names as in a box
		text = strings.ReplaceAll(text, action.OnDisk(s.Copy), s.Workspace)
	}
	if len(text) <= outputShown && len(output) < outputKept {
		return text
	}
	text = text[max(0, len(text)-outputShown):]
	if _, whole, found := strings.Cut(text, "\n"); found && len(whole) > len(text)/2 {
		text = whole
	}
	return "…\n" + strings.ToValidUTF8(text, "")
}

func envFiles(s Setting) (texts []string) {
	root, err := os.OpenRoot(s.Workspace)
	if err != nil {
		return nil
	}
	defer root.Close()
	for _, name := range s.Needs.EnvFiles {
		if file, err := openRegular(root, name); err == nil {
			text, _ := io.ReadAll(io.LimitReader(file, outputKept))
			file.Close()
			texts = append(texts, string(text))
		}
	}
	return texts
}
