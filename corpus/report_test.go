package corpus

import (
	"bytes"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// markup means something in HTML, in Markdown, to lit, to a shell and to a terminal.
const markup = "</pre><img src=x>``` RUN: $(false) \x1b[2J"

func awkwardCases() []Case {
	one, two := "define void @f() {\n  ; "+markup+"\n}\n", "define void @f() {\n  ; two\n}\n"
	return []Case{{
		Result: verdict.Result{
			Verdict: verdict.Hang, Evidence: verdict.Cycle, Rules: []string{"there", markup},
			Steps: []verdict.Step{{IR: one}, {Rule: "there", IR: two}, {Rule: markup, IR: one}},
		},
		Target: "builtin", Version: markup, Original: one, Explanation: markup + strings.Repeat(" long", 100),
	}, {
		Result: verdict.Result{
			Verdict: verdict.Miscompile, Evidence: verdict.WrongValue, Pass: "gvn", Reason: markup,
			Witness: &verdict.Witness{Args: []string{"1", markup}, Source: "i8 3", Output: "i8 4", Undef: true},
		},
		Target: "opt '-passes=gvn<no-pre>'", Original: two,
	}}
}

func TestLitTest(t *testing.T) {
	test := LitTest(awkwardCases()[1])
	want := `; RUN: opt '-passes=gvn<no-pre>' -S < %s
; RUN: fixpoint check %s --target 'opt '\''-passes=gvn<no-pre>'\'''
; END.
`
	if !bytes.HasPrefix(test, []byte(want)) || !bytes.Contains(test, []byte("; This rests on undef.\n")) {
		t.Errorf("got:\n%s", test)
	}
	if read, err := lit.Read("", test); err != nil || len(read.Runs) != 2 || bytes.Count(test, []byte("RUN:")) != 2 {
		t.Errorf("its RUN lines read as %v, %v", read, err)
	}
}

func TestBugReportKeepsTextInItsFences(t *testing.T) {
	for _, c := range awkwardCases() {
		report := string(BugReport(Finding{Signature: markup, Builds: []Build{{Version: markup}}}, c))
		prose := regexp.MustCompile("(?s)\n````.*?\n````\n|```` .*? ````|\\\\<").ReplaceAllString(report, "")
		if strings.Contains(prose, "<img") || !strings.Contains(report, "<img") || strings.Contains(report, "\x1b") {
			t.Errorf("got:\n%s", report)
		}
	}
}

// inspector loads the report in a frame as narrow as a phone, and writes down what the browser made of it.
const inspector = `<iframe src="/report" width="380" height="800" onload="
const d = this.contentDocument, all = s => [...d.querySelectorAll(s)];
const drawn = s => all(s).filter(e => e.getBBox().width > 10).length;
document.querySelector('output').textContent = [
  'rows=' + all('#findings tbody tr').length,
  'links=' + all('#findings a').filter(a => d.getElementById(a.hash.slice(1))).length,
  'arrows=' + drawn('.loop .line'), 'plots=' + drawn('polyline'),
  'added=' + all('.added').length, 'witness=' + all('.witness dd').length,
  'injected=' + all('img, script').length, 'shown=' + d.body.innerText.includes('<img src=x>'),
  'fetched=' + this.contentWindow.performance.getEntriesByType('resource').length,
  'fits=' + (d.documentElement.scrollWidth <= 380),
].join(' ')"></iframe>`

func TestReportInChromium(t *testing.T) {
	testenv.Need(t, "chromium")
	s := storeOf(t, t.TempDir(), awkwardCases()...)
	defer s.Close()
	err := sealed.Open(s).Update(func(tx record.Tx) {
		tx.StartCampaign(record.Campaign{Name: "c", Targets: []string{markup}, Sample: record.Sample{Elapsed: time.Minute, Programs: 600, Findings: 2}})
	})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path != "/report" {
			_, _ = w.Write([]byte("<output></output>" + inspector))
		} else if err := s.WriteReport(w); err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()

	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), "chromium", flags...).Output()
	_, seen, _ := strings.Cut(string(dom), "<output>")
	seen, _, _ = strings.Cut(html.UnescapeString(seen), "</output>")
	if want := "rows=2 links=2 arrows=2 plots=2 added=2 witness=3 injected=0 shown=true fetched=0 fits=true"; err != nil || seen != want {
		t.Errorf("Chromium saw %q (%v), want %q", seen, err, want)
	}
}

func TestLitTestNamesVerdictsThatDoNotFailByThemselves(t *testing.T) {
	for want, c := range map[string]Case{
		"--target 'opt -O2' --fail-on slow\n": {Target: "opt -O2", Result: verdict.Result{Verdict: verdict.Slow, Orders: []string{"written"}}},
		"--target llc --fail-on order\n":      {Target: "llc", Result: verdict.Result{Verdict: verdict.Order, Orders: []string{"permuted"}}},
		"--orders topological,reverse,random:7 --fail-on order\n": {Target: "builtin", Result: verdict.Result{
			Verdict: verdict.Order, Orders: []string{"reverse"}, Reason: "4 instructions in reverse order, 3 in random:7 order",
		}},
	} {
		if test := string(LitTest(c)); !strings.Contains(test, want) {
			t.Errorf("want %q in:\n%s", want, test)
		}
	}
}
