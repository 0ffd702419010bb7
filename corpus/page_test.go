package corpus

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv/browser"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pageOf(t *testing.T, s *Store) string {
	t.Helper()
	var page strings.Builder
	must(t, s.WriteReport(&page))
	return page.String()
}

func serve(t *testing.T, s *Store) string {
	t.Helper()
	page := pageOf(t, s)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) }))
	t.Cleanup(server.Close)
	return server.URL
}

// triageStore has a finding of each sort. It returns their IDs by name.
func triageStore(t *testing.T) (*Store, map[string]string) {
	t.Helper()
	cases, ids := awkwardCases(), map[string]string{}
	cases[1].Exhibits.Output = "the output " + markup
	cases[1].Result.Steps = []verdict.Step{{IR: "right"}, {Rule: markup, IR: "wrong"}}
	program := "define void @f() {\r\n" + strings.Repeat("  ; é\n", 300) + "}\n"
	imposed := Case{
		Result: verdict.Result{
			Verdict: verdict.Hang, Evidence: verdict.Cycle, Machine: "riscv", Pass: "isel", Imposed: true, Orders: []string{"topological"},
			Steps: []verdict.Step{{IR: "t1 = and"}, {Rule: "and => sext", IR: "t1 = sext"}, {Rule: "sext => and", IR: "t1 = and"}},
		},
		Target: "llc-22 -mtriple=riscv64", Version: "LLVM version 22.1.0", Original: program,
		Versions: []verdict.Attempt{{Target: "llc-16", Version: "LLVM version 16.0.6", Verdict: verdict.OK}, {Target: "llc-19", Version: "LLVM version 19.1.7", Verdict: verdict.Hang}},
	}
	crash := func(reason string) Case {
		return Case{Result: verdict.Result{Verdict: verdict.Crash, Reason: reason}, Target: "opt -O2", Original: program}
	}
	s := storeOf(t, t.TempDir())
	t.Cleanup(func() { s.Close() })
	must(t, sealed.Open(s).Update(func(tx record.Tx) {
		for name, c := range map[string]Case{"loop": cases[0], "undef": cases[1], "imposed": imposed, "ignored": crash("one"), "merged": crash("two")} {
			c.Result = verdict.Signed(c.Result)
			ids[name] = tx.Add(c).ID
		}
		tx.Revise(ids["merged"], tx.Case(ids["ignored"]))
		tx.StartCampaign(record.Campaign{
			Name: "c", Targets: []string{markup}, Met: []record.Met{{ID: ids["imposed"], Novelty: record.New}, {ID: ids["loop"], Novelty: record.Known}},
			Sample: record.Sample{Elapsed: time.Minute, Programs: 600, Findings: 2, Blocks: 900}, Timeline: []record.Sample{{Elapsed: time.Second, Blocks: 5}},
		})
	}))
	_, err := s.IgnoreBecause(ids["ignored"], "see https://example.org/1?a&b, javascript:0 "+markup)
	must(t, err)
	return s, ids
}

func TestPage(t *testing.T) {
	s, ids := triageStore(t)
	tab := browser.Open(t, serve(t, s)+"/#"+ids["merged"])
	card := func(name string) string { return "[id='" + ids[name] + "']" }
	expectRows := func(names ...string) {
		t.Helper()
		for i, name := range names {
			names[i] = ids[name]
		}
		tab.Expect(`$$('#findings tbody tr').filter(r => r.checkVisibility()).map(r => r.dataset.card)`, strings.Join(names, ","))
	}

	// The ID of a merged finding leads to the card of the one that it became.
	tab.Await(`inView($(":target")) && $(":target").closest('article').id`, ids["ignored"])
	tab.Expect(`$$('.reason a').map(a => a.href)`, "https://example.org/1?a&b,https://example.org/1?a&b")
	tab.Expect(`$$('article').every(a => a.querySelector('.self').hash === '#' + a.id)`, "true")

	// Users' text stays text, and the page needs nothing else.
	tab.Expect(`[$$('img').length, $$('script').length, performance.getEntriesByType('resource').length]`, "0,1,0")
	tab.Expect(`$('.output').textContent.includes('<img src=x>')`, "true")

	expectRows("imposed", "loop", "undef", "ignored")
	tab.Expect(`[...$('#findings tbody tr').cells].slice(0, 5).map(c => c.innerText).join('|')`,
		"[riscv] llc loops forever in isel imposed order|hang|llc riscv|new|22, 19")
	tab.Expect(`[$$('.loop .line').length, $$('.added').length, $$('polyline').filter(e => e.getBBox().width > 10).length]`, "4,5,3")
	tab.Expect(`$$("`+card("imposed")+` .command").map(e => e.textContent).join('\n')`, fmt.Sprintf(
		"timeout -s KILL 10 llc-22 -mtriple=riscv64 -combiner-topological-sorting %[1]s.ll -o -\n"+
			"fixpoint check %[1]s.ll --target 'llc-22 -mtriple=riscv64' --orders topological", ids["imposed"]))

	// What is saved and copied is whole, although the card shows only the start.
	f, c, err := s.Finding(ids["imposed"])
	must(t, err)
	saved := tab.Download(card("imposed")+" .file a", f.ID+".ll")
	if saved != c.Original {
		t.Errorf("saved %q", saved)
	}
	tab.Click(card("imposed") + " .file:nth-child(2) .copy")
	tab.Await(`$('[data-result]')?.dataset.result`, "copied")
	copied := tab.Clipboard()
	if copied != string(BugReport(f, c)) {
		t.Errorf("copied %q", copied)
	}

	tab.Click(card("imposed") + " .command + .copy")
	tab.Await(`$('.command + [data-result]')?.dataset.result`, "copied")
	copied = tab.Clipboard()
	if !strings.HasPrefix(copied, "timeout -s KILL 10 llc-22") {
		t.Errorf("copied %q", copied)
	}

	tab.Click("[data-sort=compiler]")
	expectRows("loop", "imposed", "undef", "ignored")
	tab.Click("#filter-undef")
	expectRows("loop", "imposed", "ignored")
	tab.Do(chromedp.SendKeys(chromedp.CSS("#filter-verdict"), "hang"))
	expectRows("loop", "imposed")
	tab.Do(chromedp.SendKeys(chromedp.CSS("#filter-words"), "RISCV64 forever"))
	expectRows("imposed")
	tab.Expect(`$('#shown').textContent`, "1 of 4 shown")

	// A link shows its card whatever the filters say, or says that there is none.
	tab.Eval(`location.hash = '` + ids["loop"] + `'`)
	tab.Await(`$(":target").checkVisibility() && inView($(":target")) && $('#missing').hidden`, "true")
	tab.Eval(`location.hash = '00000000'`)
	tab.Await(`$('#missing').checkVisibility() && inView($('#missing'))`, "true")
}

func TestPageLeadsWithWhatMattersAndDrawsABlowup(t *testing.T) {
	slow := Case{
		Target: "opt -O2", Original: "define void @needle() {\n  ret void\n}\n", Relevance: &Relevance{Since: "19"},
		Result: verdict.Profiled(verdict.Result{Verdict: verdict.Slow, Growth: &verdict.Scaling{
			Time: "quadratic", Exponent: 2, Counts: markup, Script: "print('needle')\n",
			Points: []verdict.Point{{Size: 1}, {Size: 50, Seconds: 0.25}, {Size: 100, Seconds: 1}},
		}}, []verdict.PassCost{{Pass: "gvn", Function: markup, Seconds: 0.75}, {Pass: "licm", Seconds: 0.25}}),
	}
	rare := Case{Target: "llc -mtriple=ve", Relevance: &Relevance{Needs: []Need{record.RareMachine}}, Result: verdict.Result{
		Verdict: verdict.Hang, Evidence: verdict.Timeout, Steps: []verdict.Step{{IR: "t1 = and"}, {Rule: "and => and", IR: "t1 = and"}},
	}}
	s := storeOf(t, t.TempDir(), rare, slow)
	defer s.Close()
	tab := browser.Open(t, serve(t, s))
	const shown = `$$('#findings tbody tr').filter(r => r.checkVisibility()).map(r => r.querySelector('.badge').textContent).join('|')`
	tab.Expect(shown, "default options; regression in 19|needs rare machine")
	tab.Expect(`[$('.blowup polyline').getAttribute('points').trim(), $$('meter').map(m => m.value), $$('img').length].join('|')`, "3,100 150,75 300,0|0.75,0.25|0")
	tab.Expect(`$('.loop pre').textContent`, " t1 = and(rewritten to itself)")

	// The search reaches into programs, and the address keeps it.
	tab.Do(chromedp.SendKeys(chromedp.CSS("#filter-words"), "needle"))
	tab.Click("#filter-matters")
	tab.Expect(`location.search`, "?words=needle&matters=yes")
	tab.Do(chromedp.Reload())
	tab.Await(shown, "default options; regression in 19")
}

func TestPageOnAPhone(t *testing.T) {
	s, _ := triageStore(t)
	tab := browser.Open(t, serve(t, s))
	tab.Do(chromedp.EmulateViewport(390, 800))
	tab.Expect(`document.documentElement.scrollWidth <= 390`, "true")
	tab.Expect(`$$('#findings td.wide').every(e => e.offsetWidth > 300)`, "true")
	tab.Expect(`$$('#findings td, #filters > *, article, article > *, .file > *').filter(e => e.getBoundingClientRect().right > 390).length`, "0")
	tab.Expect(`$('#findings tbody tr').innerText.split('\n').slice(1).join('|')`, "hang|llc riscv|new|22, 19")
}

func TestPageWithoutFindingsSaysWhatWasTested(t *testing.T) {
	dir := t.TempDir()
	s := storeOf(t, dir)
	defer s.Close()
	page := pageOf(t, s)
	if !strings.Contains(page, "Nothing has run") || !strings.Contains(page, "--for 10m --db "+dir) || strings.Contains(page, "0 open") {
		t.Errorf("an empty store gives:\n%s", page)
	}
	for compiled, warns := range []bool{true, false} {
		must(t, sealed.Open(s).Update(func(tx record.Tx) {
			tx.StartCampaign(record.Campaign{Name: "c", Targets: []string{"opt"}, Finished: true, Tallies: []record.Tally{{Programs: 1, Compiled: compiled}}})
		}))
		page := pageOf(t, s)
		if strings.Contains(page, "tested nothing") != warns || !strings.Contains(page, "Nothing has been found") {
			t.Errorf("with %d compiled:\n%s", compiled, page)
		}
	}
}

func TestPageNamesTheStoreAsTheUserDid(t *testing.T) {
	t.Chdir(t.TempDir())
	for dir, want := range map[string]string{".fixpoint": "--for 10m<", "nightly": "--for 10m --db nightly<"} {
		s := storeOf(t, dir)
		page := pageOf(t, s)
		if !strings.Contains(page, want) {
			t.Errorf("want %q in:\n%s", want, page)
		}
		must(t, s.Close())
	}
}

func TestAReasonOutlivesAMerge(t *testing.T) {
	s := storeOf(t, t.TempDir(), awkwardCases()...)
	defer s.Close()
	findings, err := s.Findings()
	must(t, err)
	for i, reason := range []string{"one", "two"} {
		_, err := s.IgnoreBecause(findings[i].ID, reason)
		must(t, err)
	}
	must(t, sealed.Open(s).Update(func(tx record.Tx) { tx.Revise(findings[1].ID, tx.Case(findings[0].ID)) }))
	f, _, err := s.Finding(findings[1].ID)
	if err != nil || f.IgnoreReason != "one; two" {
		t.Errorf("got %+v, %v", f, err)
	}
}

func BenchmarkPageOf500(b *testing.B) {
	cases := make([]Case, 500)
	for i := range cases {
		cases[i] = awkwardCases()[0]
		cases[i].Result.Rules = []string{fmt.Sprint("rule", i)}
	}
	s := storeOf(b, b.TempDir(), cases...)
	defer s.Close()
	for b.Loop() {
		must(b, s.WriteReport(io.Discard))
	}
}
