// Package browser lets a test use a page in Chromium.
package browser

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	devtools "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/fixpoint/fixpoint/internal/testenv"
)

// limit only ends a test that has failed.
const limit = time.Minute

// Tab is one tab. Its methods fail the test on any error.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open starts a browser at an address, or skips the test if there is none.
func Open(t *testing.T, address string) Tab {
	t.Helper()
	testenv.Need(t, "chromium")
	// chromedp adds --no-sandbox for root, and only for root.
	ctx, stop := chromedp.NewContext(context.WithoutCancel(t.Context()), chromedp.WithAllocatorOptions(
		chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.StartTimeout(limit), chromedp.WindowSize(1280, 800),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
	))
	t.Cleanup(stop)
	tab := Tab{t, ctx}
	tab.Do(chromedp.Navigate(address))
	return tab
}

func (b Tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Do runs actions in turn.
func (b Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.check(chromedp.Do(b.ctx, steps...))
}

// Click scrolls to an element and clicks it with the mouse.
func (b Tab) Click(selector string) {
	b.t.Helper()
	// A card moves what is below it when it first comes into view, so wait until the element stands still.
	b.Await("(e => { const was = e.getBoundingClientRect().top; e.scrollIntoView({block: 'center'}); "+
		"return new Promise(done => setTimeout(() => done(was === e.getBoundingClientRect().top), 50)) })($(`"+selector+"`))", "true")
	b.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Eval returns the value of a JavaScript expression as a string. In it, $ and $$ select one element and all, and
// inView says whether the top of an element is on the screen.
func (b Tab) Eval(expression string) string {
	b.t.Helper()
	const helpers = `const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)],
		inView = e => e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().top < innerHeight;`
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("(async () => {"+helpers+"return String(await ("+expression+"))})()", chromedp.EvalAwaitPromise))
	b.check(err)
	return value
}

// Expect checks the value of an expression.
func (b Tab) Expect(expression, want string) {
	b.t.Helper()
	got := b.Eval(expression)
	if got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// Await waits until an expression has a value.
func (b Tab) Await(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(limit); ; time.Sleep(20 * time.Millisecond) {
		got := b.Eval(expression)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s stays %q, want %q", expression, got, want)
		}
	}
}

// Download clicks a link and returns the file of that name which it saves.
func (b Tab) Download(selector, name string) string {
	b.t.Helper()
	dir := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, devtools.SetDownloadBehavior, devtools.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	b.check(err)
	b.Click(selector)
	for deadline := time.Now().Add(limit); ; time.Sleep(20 * time.Millisecond) {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if len(content) > 0 || time.Now().After(deadline) {
			b.check(err)
			return string(content)
		}
	}
}

// Clipboard returns what has been copied.
func (b Tab) Clipboard() string {
	b.t.Helper()
	_, err := chromedp.CallBrowser(b.ctx, devtools.SetPermission, devtools.SetPermissionParams{
		Permission: &devtools.PermissionDescriptor{Name: "clipboard-read"}, Setting: devtools.PermissionSettingGranted,
	})
	b.check(err)
	return b.Eval("navigator.clipboard.readText()")
}
