package server

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var screenshots = flag.String("screenshots", "", "save each page of the console in `DIR`, at desktop and phone widths and in dark mode")

const patience = time.Minute

// A browser is a tab of headless Chromium, with a folder for the files that it drops and downloads.
type browser struct {
	t   *testing.T
	ctx context.Context
	dir string
}

func newBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the console's test needs chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it will not start as root otherwise
	}
	b := &browser{t: t, dir: t.TempDir()}
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	b.ctx, _ = chromedp.NewContext(ctx)

	// A refusal by the service is logged as a network error. Anything else is a script's fault or a breach of the policy.
	messages, faults := chromedp.Console(b.ctx), make(chan []string)
	go func() {
		var texts []string
		for m, err := range messages {
			if err == nil && m.Source != "network" && (m.IsException() || m.Type == "error") {
				texts = append(texts, m.Text)
			}
		}
		faults <- texts
	}()
	t.Cleanup(func() {
		quit()
		cancel()
		assert.Empty(t, <-faults)
	})

	b.do(chromedp.EmulateViewport(1280, 900))
	_, err = chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: b.dir})
	require.NoError(t, err)
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	require.NoError(b.t, err)
	return result
}

// sees waits until a visible element shows a text, also across a reload, and returns all that it shows.
func (b *browser) sees(selector, want string) (text string) {
	b.t.Helper()
	expression := fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.innerText).join("\n")`, selector)
	for deadline := time.Now().Add(patience / 2); !strings.Contains(text, want); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			require.Failf(b.t, "not on the page", "%s lacks %q in:\n%s", selector, want, evaluate[string](b, "document.body.innerText"))
		}
		text, _ = chromedp.Run(b.ctx, chromedp.Evaluate[string](expression))
	}
	return text
}

func (b *browser) keys(keys string) { b.do(chromedp.KeyEvent(keys)) }

// press reaches a control with the Tab key alone, and then types.
func (b *browser) press(selector, keys string) {
	b.t.Helper()
	for tabs := 0; !evaluate[bool](b, fmt.Sprintf("document.activeElement.matches(%q)", selector)); tabs++ {
		require.Less(b.t, tabs, 60, "the Tab key does not reach %s", selector)
		b.keys("\t")
	}
	b.keys(keys)
}

// drop drags files of the browser's folder onto the page.
func (b *browser) drop(names ...string) {
	data := &cdpinput.DragData{Items: []*cdpinput.DragDataItem{}, DragOperationsMask: 1}
	for _, name := range names {
		data.Files = append(data.Files, filepath.Join(b.dir, name))
	}
	for _, step := range []cdpinput.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(b.ctx, cdpinput.DispatchDragEvent, cdpinput.DispatchDragEventParams{Type: step, X: 20, Y: 300, Data: data})
		require.NoError(b.t, err)
	}
}

func (b *browser) put(name, content string) string {
	require.NoError(b.t, os.WriteFile(filepath.Join(b.dir, name), []byte(content), 0o600))
	return name
}

func (b *browser) downloaded(name string) string {
	b.t.Helper()
	var data []byte
	require.Eventually(b.t, func() bool {
		data, _ = os.ReadFile(filepath.Join(b.dir, name))
		return len(data) > 0
	}, patience/2, 20*time.Millisecond, "%s was not downloaded", name)
	return string(data)
}

// inspect checks that the page fits a phone and a desktop, and that no document's markup became part of it.
func (b *browser) inspect(name string) {
	b.t.Helper()
	assert.Zero(b.t, evaluate[int](b, `document.querySelectorAll("main :is(img, script, u)").length`), name)
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		assert.LessOrEqual(b.t, evaluate[int64](b, "document.documentElement.scrollWidth"), width, name)
		b.screenshot(fmt.Sprint(name, "-", width))
	}
	b.prefer("dark")
	b.screenshot(name + "-dark")
	b.prefer("light")
}

func (b *browser) prefer(colorScheme string) {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: colorScheme}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	require.NoError(b.t, err)
}

func (b *browser) screenshot(name string) {
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	require.NoError(b.t, err)
	require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o644))
}
