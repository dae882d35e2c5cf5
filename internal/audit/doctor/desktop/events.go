package desktop

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

const (
	provider = "Microsoft-Windows-AppModel-Runtime"
	channel  = provider + "/Admin"

	processCreated = 201
	launchFailed   = 208
)

// An Event is a package's process being created, or failing to be.
type Event struct {
	ID      int       `json:"id"`
	Record  uint64    `json:"record"`
	Time    time.Time `json:"time"`
	Package string    `json:"package"` // the full name, with its version
	Code    string    `json:"code,omitzero"`
}

// family turns Name_Version_Architecture_Resource_Publisher into Name_Publisher.
func (e Event) family() string {
	parts := strings.Split(e.Package, "_")
	return parts[0] + "_" + parts[len(parts)-1]
}

type eventXML struct {
	System struct {
		Provider struct {
			Name string `xml:",attr"`
		}
		TimeCreated struct {
			SystemTime time.Time `xml:",attr"`
		}
		EventID       int
		EventRecordID uint64
	}
	Data []struct {
		Name  string `xml:",attr"`
		Value string `xml:",chardata"`
	} `xml:"EventData>Data"`
}

var errEmpty = errors.New("it is empty, as both a quiet log and a failed export leave it")

// parseEvents reads <Event> elements, with or without a root, and keeps those about launches.
func parseEvents(text string) (events []Event, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is already decoded, whatever its declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if strings.TrimSpace(text) == "" {
		return nil, errEmpty
	}
	isLog := false
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && isLog:
			return events, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("there is no <Event> element")
		case err != nil:
			return nil, err
		}
		start, _ := token.(xml.StartElement)
		isLog = isLog || start.Name.Local == "Events" || start.Name.Local == "Event"
		if start.Name.Local != "Event" {
			continue
		}
		line, _ := decoder.InputPos()
		var raw eventXML
		if err = decoder.DecodeElement(&raw, &start); err == nil {
			events, err = raw.appendTo(events)
		}
		if err != nil {
			return nil, fmt.Errorf("the event at line %d: %w", line, err)
		}
	}
}

func (x eventXML) appendTo(events []Event) ([]Event, error) {
	e := Event{ID: x.System.EventID, Record: x.System.EventRecordID, Time: x.System.TimeCreated.SystemTime}
	if x.System.Provider.Name == "" {
		return nil, errors.New("it names no provider")
	}
	if x.System.Provider.Name != provider || e.ID != processCreated && e.ID != launchFailed {
		return events, nil
	}
	data := map[string]string{}
	for _, d := range x.Data {
		data[d.Name] = strings.TrimSpace(d.Value)
	}
	if e.Package = data["PackageName"]; e.Package == "" {
		return nil, errors.New("it has no PackageName")
	}
	if e.ID == launchFailed {
		// A code may be rendered in hexadecimal, or in decimal with or without a sign.
		code, err := strconv.ParseInt(data["ErrorCode"], 0, 33)
		if err != nil {
			return nil, fmt.Errorf("its ErrorCode, %.40q, is not a 32-bit number", data["ErrorCode"])
		}
		e.Code = fmt.Sprintf("0x%08X", uint32(code))
	}
	return append(events, e), nil
}
