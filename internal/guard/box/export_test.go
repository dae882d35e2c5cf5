package box

import (
	"time"

	"github.com/writ/writ/internal/host/proxy"
)

func (p *Pool) SetOutside(outside proxy.Proxy)   { p.outside = outside }
func (p *Pool) Sweep(now time.Time, limit int64) { p.sweep(now, limit) }
