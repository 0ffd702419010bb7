package live

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/record"
)

// Report writes the page.
type Report func(io.Writer, record.Health) error

const (
	// An open page is updated at an interval in this range, and takes about a twentieth of a core at most.
	shortestInterval, longestInterval = 2 * time.Second, 15 * time.Second
	intervalPerCost                   = 20
	// gracePeriod is how much longer than that the end of a campaign waits for an open page to ask.
	gracePeriod = 2 * time.Second
)

// page serves the report. An open page always has a request for its next state waiting here, so it hears of the end
// at once. A timer would not do, since browsers slow those of a hidden tab; nor would a stream, since six tabs
// would take all of a browser's connections.
type page struct {
	report Report
	health func() record.Health
	ended  chan struct{}

	mu       sync.Mutex
	interval time.Duration
	// viewers holds when each open page that lacks the final state last asked.
	viewers map[string]time.Time
}

func newPage(report Report, health func() record.Health) *page {
	return &page{report: report, health: health, ended: make(chan struct{}), interval: shortestInterval, viewers: map[string]time.Time{}}
}

func (p *page) isRunning() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

func (p *page) serve(w http.ResponseWriter, _ *http.Request) { p.write(w, p.isRunning()) }

func (p *page) write(w http.ResponseWriter, running bool) {
	began := time.Now()
	var html bytes.Buffer
	health := p.health()
	health.Running = running
	err := p.report(&html, health)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	p.mu.Lock()
	p.interval = min(max(intervalPerCost*time.Since(began), shortestInterval), longestInterval)
	p.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	// With its length known, the page is whole once it is flushed, and the server may close.
	w.Header().Set("Content-Length", strconv.Itoa(html.Len()))
	html.WriteTo(w) //nolint:errcheck // the reader has left
	http.NewResponseController(w).Flush()
}

// serveNext answers a new viewer at once, and a known one after the interval or when the campaign ends.
func (p *page) serveNext(w http.ResponseWriter, r *http.Request) {
	viewer := r.URL.Query().Get("viewer")
	p.mu.Lock()
	p.forgetGone()
	var wait time.Duration
	_, known := p.viewers[viewer]
	if known {
		wait = p.interval
	}
	p.viewers[viewer] = time.Now()
	p.mu.Unlock()
	select {
	case <-time.After(wait):
		p.write(w, true)
		return
	case <-p.ended:
		p.write(w, false)
	case <-r.Context().Done():
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.viewers, viewer)
}

func (p *page) forgetGone() {
	for viewer, asked := range p.viewers {
		if time.Since(asked) > longestInterval+gracePeriod {
			delete(p.viewers, viewer)
		}
	}
}

// end returns when every open page has the final state, which is at once if there is none.
func (p *page) end() {
	close(p.ended)
	p.mu.Lock()
	deadline := time.Now().Add(gracePeriod + p.interval)
	p.mu.Unlock()
	for p.hasViewers() && time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
	}
}

func (p *page) hasViewers() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forgetGone()
	return len(p.viewers) > 0
}
