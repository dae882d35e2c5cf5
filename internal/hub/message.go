package hub

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/verify/format"
)

// inert undoes what chats obey even in a code span: its end, Slack's controls, mentions and links.
var inert = strings.NewReplacer("`", "ˋ", "&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "＠", "://", ":∕∕")

func quoted[Text ~string](text Text) string {
	return "` " + inert.Replace(terminal.Line(string(text))) + " `"
}

// message is the body of a delivery, in the shape that Standard Webhooks recommends, with a text for chats.
func message(hubURL string, d *team.Delivery) []byte {
	page := "machines"
	text := fmt.Sprintf("The ledger of the machine %s, run by %s, has forked from the one that the hub witnessed.", d.Machine, quoted(d.Owner))
	switch d.Event {
	case "leave":
		text = fmt.Sprintf("The machine %s, run by %s, has left the team, whose rules no longer hold there.", d.Machine, quoted(d.Owner))
	case "request":
		page = "queue?only=" + url.QueryEscape(d.Request)
		text = fmt.Sprintf("The agent %s of %s asks for approval, at %s risk: %s", quoted(d.Agent), quoted(d.Owner), quoted(d.Risk), quoted(d.Action))
	}
	link := fmt.Sprintf("%s/t/%s/%s", hubURL, d.Tenant, page)
	body, _ := json.Marshal(struct { // all of it has been JSON before
		Type      string            `json:"type"`
		Timestamp time.Time         `json:"timestamp"`
		Tenant    format.Name       `json:"tenant"`
		Link      string            `json:"link"`
		Text      string            `json:"text"`
		Unfurl    bool              `json:"unfurl_links"`
		Data      team.Announcement `json:"data"`
	}{"writ." + d.Event, d.Made.UTC(), d.Tenant, link, text + "\n" + link, false, d.Announcement})
	return body
}
