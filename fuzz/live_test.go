package fuzz

import (
	"context"
	"net/url"
	"sync"
	"testing"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/testenv/browser"
	"github.com/fixpoint/fixpoint/oracle"
)

func TestLivePageFollowsAResumedCampaign(t *testing.T) {
	testenv.Need(t, "chromium")
	store, err := corpus.Hold(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	start := func(spec, address string) (link string, stop func()) {
		target, err := oracle.NewTarget(t.Context(), spec, oracle.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		links, ended := make(chan string, 1), make(chan struct{})
		var once sync.Once
		go func() {
			defer close(ended)
			s := Settings{Targets: []*oracle.Target{target}, Jobs: 1, HTTP: address, Progress: func(p Progress) { once.Do(func() { links <- p.URL }) }}
			_, err := Run(ctx, store, s)
			if err != nil {
				t.Error(err)
			}
		}()
		select {
		case link = <-links:
		case <-ended:
			t.FailNow()
		}
		return link, sync.OnceFunc(func() { cancel(); <-ended })
	}
	const first, second = "builtin --passes combine", "builtin"
	const state = `[$('#live').className, $('#campaign code').textContent, $$('#campaigns tbody tr').length]`

	link, stop := start(first, "0")
	defer stop()
	tab := browser.Open(t, link)
	tab.Await(state, "running,"+first+",1")
	stop()
	tab.Await(state, "stopped,"+first+",1")

	// Another campaign is started later, and is still not the one to show.
	_, stop = start(second, "")
	stop()
	address, _ := url.Parse(link)
	_, stop = start(first, address.Host)
	defer stop()
	tab.Await(state, "running,"+first+",2")
	stop()

	_, stop = start(second, address.Host)
	defer stop()
	tab.Await(state, "replaced,"+first+",2")
}
