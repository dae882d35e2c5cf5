package daemon

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/verify"
)

// endTrailer follows a package, and says how its export ended.
const endTrailer = "Writ-Export"

type exportRequest struct {
	export.Scope
	Dir string `json:"dir"`
}

type exportEnd struct {
	Report  verify.Report `json:"report,omitzero"`
	Error   string        `json:"error,omitempty"`
	Refused bool          `json:"refused,omitzero"`
}

func (s *server) startInstance() error {
	identity, err := OwnIdentity()
	if err != nil {
		return err
	}
	s.instance = &authority.Instance{
		Ledger: s.guard.Ledger, Keyring: authority.Keyring(s.dirs.Authority()), Identity: identity, Now: time.Now,
		AfterLoss: func(tx *ledger.Tx) error { return approval.CloseAll(tx, "records were lost") },
	}
	return s.instance.Start()
}

func (s *server) handleEvidence(mux *http.ServeMux) {
	handle(mux, "evidence/authority", func(none) (authority.Summary, error) {
		summary, err := s.instance.Summary()
		if err == nil {
			summary.Keys, err = s.instance.Keys()
		}
		return summary, err
	})
	handle(mux, "evidence/draft", func(change authority.Change) ([]byte, error) {
		request, err := s.instance.Draft(change)
		return request.File(), err
	})
	handle(mux, "evidence/install", s.instance.Install)
	handle(mux, "evidence/anchor", func(none) ([]byte, error) {
		if err := s.instance.Found(); err != nil {
			return nil, err
		}
		anchor, err := authority.Anchor(s.guard.Ledger)
		return anchor.File(), err
	})
	handle(mux, "evidence/checkpoint", func(none) ([]byte, error) {
		issue, err := s.instance.Issue("")
		return issue.File(), err
	})
	mux.HandleFunc("POST /evidence/export", func(w http.ResponseWriter, r *http.Request) {
		var request exportRequest
		var end exportEnd
		w.Header().Set("Trailer", endTrailer)
		err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxBody), &request)
		if err == nil && request.Outcome != "" {
			workspace := s.guard.WorkspaceOf(request.Dir)
			_, err = outcome.Find(s.guard.Ledger, workspace, request.Outcome)
			request.Outcome = outcome.Key(workspace, request.Outcome)
		}
		if err == nil {
			end.Report, err = export.Write(w, s.instance, request.Scope)
		}
		if err != nil {
			end = exportEnd{Error: err.Error(), Refused: isRefusal(err)}
		}
		// A trailer must be short, and ASCII.
		end.Report.NotShown, end.Report.Findings = nil, nil
		data, _ := json.Marshal(end, anyBytes)
		w.Header().Set(endTrailer, base64.StdEncoding.EncodeToString(data))
	})
}

// Authority says where the instance stands.
func (c Client) Authority(ctx context.Context) (authority.Summary, error) {
	return call[authority.Summary](ctx, c, "evidence/authority", none{})
}

// Draft returns the request for a change of commission.
func (c Client) Draft(ctx context.Context, change authority.Change) (authority.Request, error) {
	file, err := call[[]byte](ctx, c, "evidence/draft", change)
	if err != nil {
		return authority.Request{}, err
	}
	return authority.ParseRequest(file)
}

// Install puts a commission in force.
func (c Client) Install(ctx context.Context, commission []byte) (authority.CommissionRecord, error) {
	return call[authority.CommissionRecord](ctx, c, "evidence/install", commission)
}

// Anchor returns the anchor's file.
func (c Client) Anchor(ctx context.Context) ([]byte, error) {
	return call[[]byte](ctx, c, "evidence/anchor", none{})
}

// Checkpoint returns a new checkpoint's file.
func (c Client) Checkpoint(ctx context.Context) ([]byte, error) {
	return call[[]byte](ctx, c, "evidence/checkpoint", none{})
}

// Export writes a package of a scope, whose outcome is an id in the workspace around dir. After an error, what was written is of no use.
func (c Client) Export(ctx context.Context, w io.Writer, scope export.Scope, dir string) (verify.Report, error) {
	response, err := c.reach(ctx, "evidence/export", exportRequest{scope, dir})
	if err != nil {
		return verify.Report{}, err
	}
	defer response.Body.Close()
	if _, err := io.Copy(w, response.Body); err != nil {
		return verify.Report{}, err
	}
	var end exportEnd
	data, _ := base64.StdEncoding.DecodeString(response.Trailer.Get(endTrailer))
	switch {
	case json.Unmarshal(data, &end, anyBytes) != nil:
		return end.Report, errors.New("the daemon stopped before the package was whole")
	case end.Refused:
		return end.Report, Refusal(end.Error)
	case end.Error != "":
		return end.Report, errors.New(end.Error)
	}
	return end.Report, nil
}
