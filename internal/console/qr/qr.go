// Package qr draws a link as a QR code, for a page or a terminal.
package qr

import (
	"fmt"
	"strings"

	"github.com/yeqown/go-qrcode/v2"
)

// margin is the light border that a scanner needs, in modules.
const margin = 4

// A Code is a square of modules, which are true where it is dark.
type Code struct{ modules [][]bool }

// Encode corrects the fewest errors: a screen has no smudges, and a small code fits a terminal.
func Encode(text string) (Code, error) {
	var drawn capture
	code, err := qrcode.NewWith(text, qrcode.WithEncodingMode(qrcode.EncModeByte), qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionLow))
	if err == nil {
		err = code.Save(&drawn)
	}
	return Code(drawn), err
}

type capture Code

func (c *capture) Write(matrix qrcode.Matrix) error {
	c.modules = matrix.Bitmap()
	return nil
}

func (*capture) Close() error { return nil }

// Size is the length of a side, with its margins.
func (c Code) Size() int { return len(c.modules) + 2*margin }

func (c Code) dark(x, y int) bool {
	x, y = x-margin, y-margin
	return min(x, y) >= 0 && max(x, y) < len(c.modules) && c.modules[y][x]
}

// Path is the dark modules as an SVG path, one unit to a module.
func (c Code) Path() string {
	var path strings.Builder
	for y := range c.Size() {
		for x := range c.Size() {
			if c.dark(x, y) {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return path.String()
}

// Lines is the code in half blocks, for light text on a dark ground.
func (c Code) Lines() (lines []string) {
	blocks := map[[2]bool]rune{{false, false}: '█', {false, true}: '▀', {true, false}: '▄', {true, true}: ' '}
	for y := 0; y < c.Size(); y += 2 {
		line := make([]rune, c.Size())
		for x := range line {
			line[x] = blocks[[2]bool{c.dark(x, y), c.dark(x, y+1)}]
		}
		lines = append(lines, string(line))
	}
	return lines
}
