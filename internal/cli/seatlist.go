package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/internal/host/model/seat"
	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/words"
)

// A seatRow is a seat or an offer of one, as it is listed.
type seatRow struct {
	model.Seat
	Status       string `json:"status"` // ok, failed, untested or detected
	LatencyMS    *int64 `json:"latency_ms,omitzero"`
	InputTokens  int    `json:"input_tokens,omitzero"`
	OutputTokens int    `json:"output_tokens,omitzero"`
	Error        string `json:"error,omitzero"`
	SelfChecked  bool   `json:"self_checked,omitzero"`
	Found        string `json:"found,omitzero"`
	Add          string `json:"add,omitzero"`
}

// showSeats tests and prints some of all the seats. It returns errNo if one fails.
func (a *app) showSeats(seats, all []model.Seat, noTest bool) error {
	if len(seats) == 0 {
		return nil
	}
	oneMaker := !slices.ContainsFunc(all, func(s model.Seat) bool { return s.Maker != all[0].Maker })
	var rows []seatRow
	for _, s := range seats {
		rows = append(rows, seatRow{Seat: s, Status: "untested", SelfChecked: oneMaker})
	}
	var answer error
	if !noTest {
		if err := a.out.flush(); err != nil {
			return err
		}
		if answer = testSeats(seats, rows); answer != nil && !errors.Is(answer, errNo) {
			return answer
		}
	}
	if a.json {
		return cmp.Or(printAll(a.out, rows), answer)
	}
	a.out.seats(rows)
	if oneMaker {
		a.out.linef("\n%s Every seat's maker is %s, so claims would be self-checked. Add a seat from another maker.", a.out.paint(yellow, "!"), all[0].Maker)
	}
	return answer
}

// testSeats fills in each seat's row.
func testSeats(seats []model.Seat, rows []seatRow) (answer error) {
	ctx, cancel := interruptible()
	defer cancel()
	progress("testing " + words.Plural(len(seats), "seat"))
	for i, trial := range model.Probe(ctx, seats, os.Environ()) {
		row := &rows[i]
		row.Status, row.LatencyMS, row.InputTokens, row.OutputTokens = "ok", new(trial.Latency.Milliseconds()), trial.InputTokens, trial.OutputTokens
		if trial.Err != nil {
			row.Status, row.Error, answer = "failed", trial.Err.Error(), errNo
		}
	}
	return cmp.Or(context.Cause(ctx), answer)
}

func (p *printer) seats(rows []seatRow) {
	table := [][]string{{"NAME", "PROVIDER", "MAKER", "MODEL", "STATUS"}}
	for _, row := range rows {
		status := row.Status
		if status == "ok" {
			status = fmt.Sprintf("ok, %d ms, %d tokens in, %d out", *row.LatencyMS, row.InputTokens, row.OutputTokens)
		}
		table = append(table, []string{row.Name, row.Provider, row.Maker, cmp.Or(row.Model, "(default)"), status})
	}
	p.columns("", table)
	for _, row := range rows {
		if row.Error != "" {
			p.linef("\n%s %s", p.paint(red, "✗"), row.Error)
		}
	}
}

func (a *app) showOffers(offers []model.Offer, afterSeats bool) error {
	var rows []seatRow
	var table [][]string
	for _, o := range offers {
		o.Seat.Maker = seat.Maker(o.Seat.Provider)
		rows = append(rows, seatRow{Seat: o.Seat, Status: "detected", Found: o.Found, Add: o.Command()})
		table = append(table, []string{o.Found, o.Command()})
	}
	if a.json || len(offers) == 0 {
		return printAll(a.out, rows)
	}
	if afterSeats {
		a.out.linef("")
	}
	a.out.linef("Detected, and not used until you add it:")
	a.out.columns("  ", table)
	return nil
}

// columns prints rows with their cells aligned.
func (p *printer) columns(indent string, rows [][]string) {
	w := tabwriter.NewWriter(p.w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, terminal.Line(cell))
		}
		fmt.Fprintln(w, indent+strings.Join(cells, "\t"))
	}
	_ = w.Flush() // the printer keeps any error
}
