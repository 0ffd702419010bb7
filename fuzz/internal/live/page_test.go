package live

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv/browser"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func hang(pass string) record.Case {
	return record.Case{
		Result: verdict.Signed(verdict.Result{Verdict: verdict.Hang, Pass: pass}),
		Target: "opt -passes=" + pass, Original: "define void @f() {\n}\n", Explanation: "why " + pass + " hangs",
	}
}

func TestAnUpdateKeepsTheReadersPlace(t *testing.T) {
	store, err := corpus.Hold(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	campaign, ids := record.Campaign{Name: "c"}, map[string]string{}
	update := func(change func(record.Tx), passes ...string) {
		t.Helper()
		err := sealed.Open(store).Update(func(tx record.Tx) {
			for _, pass := range passes {
				met := tx.Add(hang(pass))
				ids[pass], campaign.Met = met.ID, append(campaign.Met, met)
			}
			change(tx)
			tx.PutCampaign(campaign)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	update(func(record.Tx) {}, "licm", "gvn", "sroa", "dse", "adce")
	link, stop, err := Serve("0", sealed.Open(store).WriteLivePage, func() record.Health { return record.Health{} })
	if err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceFunc(stop)
	defer stop()

	tab := browser.Open(t, link+"#"+ids["gvn"])
	tab.Await(`$('#live').innerText + inView($(':target'))`, "Livetrue")
	tab.Do(chromedp.SendKeys(chromedp.CSS("#filter-words"), "opt"))
	tab.Click(":target summary")
	tab.Eval(`getSelection().selectAllChildren($(':target details pre'))`)
	place := `[location.hash, $(':target details').open, getSelection(), document.activeElement.localName, inView(document.activeElement), $('#filter-words').value]`
	kept := fmt.Sprintf("#%s,true,why gvn hangs,summary,true,opt", ids["gvn"])
	tab.Expect(place, kept)

	// The card that is being read changes and moves to the end, and others come and go.
	update(func(tx record.Tx) { tx.Revise(ids["licm"], hang("dse")) }, "sccp")
	_, err = store.IgnoreBecause(ids["gvn"], "known upstream")
	if err != nil {
		t.Fatal(err)
	}
	tab.Await(`$(':target .reason')?.textContent`, "Ignored: known upstream")
	tab.Expect(`$$('article').map(a => a.id)`, fmt.Sprintf("%s,%s,%s,%s,%s", ids["dse"], ids["sroa"], ids["adce"], ids["sccp"], ids["gvn"]))
	tab.Expect(place, kept)

	// The end brings the last change, and the link follows a merge.
	campaign.Finished = true
	update(func(tx record.Tx) { tx.Revise(ids["gvn"], hang("sroa")) }, "bdce")
	stop()
	tab.Await(`$('#live').innerText`, "The campaign has finished. This is its final state.")
	tab.Expect(`[$$('article').length, $(':target').closest('article').id, inView($(':target')), document.title]`, "5,"+ids["sroa"]+",true,Fixpoint: 4 open")
}

func TestThePageTellsASickCampaign(t *testing.T) {
	store, err := corpus.Hold(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	ids := map[string]string{}
	err = sealed.Open(store).Update(func(tx record.Tx) {
		for _, pass := range []string{"licm", "gvn", "sroa", "dse", "adce"} {
			ids[pass] = tx.Add(hang(pass)).ID
		}
		tx.PutCampaign(record.Campaign{Name: "c"})
	})
	if err != nil {
		t.Fatal(err)
	}
	var health atomic.Pointer[record.Health]
	health.Store(&record.Health{Speed: 40, Left: time.Minute, Tally: record.Tally{Programs: 10, Compiled: 5, NotCompiled: "<b>refused"}})
	link, stop, err := Serve("0", sealed.Open(store).WriteLivePage, func() record.Health { return *health.Load() })
	if err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceFunc(stop)
	defer stop()
	tab := browser.Open(t, link)
	tab.Await(`$('#live').innerText`, "Live")
	tab.Expect(`$$('#health dd').map(d => d.textContent)`, "0s,1m0s,40 a second,0%,50%,0")
	tab.Expect(`$('#campaign').innerText.includes('<b>refused')`, "true")

	// A card that is only being read, with no focus and no link, stays in view when it moves.
	card := "$('[id=\"" + ids["sroa"] + "\"]')"
	tab.Eval(card + `.scrollIntoView()`)
	_, err = store.IgnoreBecause(ids["licm"], "known")
	if err != nil {
		t.Fatal(err)
	}
	health.Store(&record.Health{Stalled: time.Hour})
	tab.Await(`$('#live').className + $$('article').at(-1).id`, "stalled"+ids["licm"])
	tab.Expect(`Math.abs(`+card+`.getBoundingClientRect().top) < 40`, "true")

	health.Store(&record.Health{Error: "the disk is full"})
	stop()
	tab.Await(`$('#live').className + ': ' + $('#error')?.textContent`, "failed: The campaign ended with an error: the disk is full")
}
