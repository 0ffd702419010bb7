package command_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

var kills = flag.Int("kills", 3, "how often TestKilledCampaign kills")

const looping = "builtin --passes combine --fault umin-expand"

// process is a running fixpoint.
type process struct {
	*exec.Cmd
	stdout string // a file
	stderr *bufio.Scanner
}

func start(t *testing.T, env []string, args ...string) *process {
	t.Helper()
	stdout, err := os.CreateTemp(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	p := &process{Cmd: exec.Command("fixpoint", args...), stdout: stdout.Name()}
	p.Stdout, p.Env = stdout, append(os.Environ(), env...)
	stderr, err := p.StderrPipe()
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	p.stderr = bufio.NewScanner(stderr)
	t.Cleanup(p.kill)
	return p
}

func (p *process) printed() []byte {
	text, _ := os.ReadFile(p.stdout)
	return text
}

func (p *process) kill() {
	_, _ = p.Process.Kill(), p.Wait()
}

// await returns what follows text on standard error.
func (p *process) await(t *testing.T, text string) string {
	t.Helper()
	var seen []string
	for p.stderr.Scan() {
		_, rest, found := strings.Cut(p.stderr.Text(), text)
		if found {
			return rest
		}
		seen = append(seen, p.stderr.Text())
	}
	t.Fatalf("%v ended without saying %q: %q", p.Args, text, seen)
	return ""
}

func (p *process) summary(t *testing.T) (s fuzz.Summary) {
	t.Helper()
	_ = p.Wait()
	lines := bytes.Split(bytes.TrimSpace(p.printed()), []byte("\n"))
	err := json.Unmarshal(lines[len(lines)-1], &s)
	if err != nil {
		t.Fatalf("%v printed no summary: %v", p.Args, err)
	}
	return s
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

// awaitShards waits until a campaign's metrics show that it has counted some shards.
func awaitShards(t *testing.T, url string, least int) {
	t.Helper()
	for shards := 0; shards < least; time.Sleep(50 * time.Millisecond) {
		_, value, _ := strings.Cut(get(t, url+"metrics"), "\nfixpoint_shards_total ")
		_, err := fmt.Sscan(value, &shards)
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestCommandsWorkBesideACampaign(t *testing.T) {
	db := t.TempDir()
	campaign := start(t, nil, "fuzz", "--target", looping, "--db", db, "--jobs", "1", "--http", "0", "--json")
	url := campaign.await(t, "the live report is at ")
	awaitShards(t, url, 2)
	page := get(t, url)
	if !strings.HasPrefix(url, "http://127.0.0.1:") || !strings.Contains(page, "hang: ") {
		t.Errorf("at %s there is no finding", url)
	}
	for command, want := range map[string]string{
		"findings list": "hang: ", "report -o -": "<h3>", "replay": "still failing", "fuzz": "another campaign is running",
	} {
		output, _ := exec.Command("fixpoint", append(strings.Fields(command), "--db", db)...).CombinedOutput()
		if !bytes.Contains(output, []byte(want)) {
			t.Errorf("%s printed %s", command, output)
		}
	}
	err := campaign.Process.Signal(os.Interrupt)
	if err != nil {
		t.Fatal(err)
	}
	s := campaign.summary(t)
	if s.Finished || len(s.Findings) == 0 || campaign.ProcessState.ExitCode() != 1 {
		t.Errorf("Ctrl-C gave %v and %+v", campaign.ProcessState, s.Progress)
	}
}

// marked lists the processes that have a variable in their environment.
func marked(variable string) (commands []string) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		env, _ := os.ReadFile(file)
		if bytes.Contains(env, []byte(variable+"\x00")) {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "cmdline"))
			commands = append(commands, string(command))
		}
	}
	return commands
}

func TestKilledCampaign(t *testing.T) {
	testenv.Need(t, "opt-19")
	scratch, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	mark := "TMPDIR=" + scratch
	var db string
	var announced []string
	var firstFinding time.Duration
	total := 0
	for i := range *kills {
		// A store with nothing in it is the one in which findings are being written.
		if i%4 == 0 {
			db, announced = t.TempDir(), nil
		}
		p := start(t, []string{mark}, "fuzz", "--target", looping, "--target", "opt-19 -passes=instcombine",
			"--target", "builtin --passes combine --fault shift-sum", "--seed", fmt.Sprint(i/4), "--db", db, "--jobs", "2", "--json")
		if i > 0 {
			time.Sleep(time.Duration(random.Int64N(4 * int64(firstFinding))))
		}
		// The first run is killed as it announces, and so sets the scale for a machine of any speed.
		for began := time.Now(); i == 0 && len(p.printed()) == 0; time.Sleep(time.Millisecond) {
			firstFinding = time.Since(began)
			if firstFinding > 5*time.Minute {
				t.Fatal("nothing was found")
			}
		}
		p.kill()
		for line := range bytes.Lines(p.printed()) {
			var e fuzz.Encounter
			if json.Unmarshal(line, &e) == nil && !slices.Contains(announced, e.ID) {
				announced, total = append(announced, e.ID), total+1
			}
		}
		for _, id := range announced {
			output, err := exec.Command("fixpoint", "findings", "export", id, "--db", db).CombinedOutput()
			if err != nil {
				t.Fatalf("after kill %d: %s", i, output)
			}
		}
		for waited := 0; ; waited++ {
			files, _ := os.ReadDir(scratch)
			left := marked(mark)
			if len(left)+len(files) == 0 {
				break
			} else if waited == 600 {
				t.Fatalf("kill %d left the processes %q and the files %v", i, left, files)
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
	t.Logf("%d kills, %d findings announced", *kills, total)
}

func TestClusterOutlivesAWorkerAndTheServer(t *testing.T) {
	campaign := []string{"--target", looping, "--seed", "3", "--count", "20000", "--only", "hang", "--json"}
	outline := func(s fuzz.Summary) string {
		text := fmt.Sprintln(s.Finished, s.Shards, s.Programs, s.Judged)
		for _, e := range s.Findings {
			text += fmt.Sprintln(e.Signature, e.Count)
		}
		return text
	}
	alone := start(t, nil, slices.Concat([]string{"fuzz", "--db", t.TempDir()}, campaign)...).summary(t)

	token := []string{"FIXPOINT_TOKEN=secret"}
	serve := slices.Concat([]string{"serve", "--db", t.TempDir(), "--http", "0"}, campaign)
	server := start(t, token, append(serve, "--listen", "0")...)
	nats := server.await(t, "waiting for workers at ")
	url := server.await(t, "the live report is at ")
	var workers []*process
	for range 3 {
		workers = append(workers, start(t, token, "worker", "--nats", nats, "--target", looping, "--jobs", "1"))
	}
	awaitShards(t, url, 1)
	workers[0].kill()
	awaitShards(t, url, 9) // past any shard that it held
	server.kill()

	together := start(t, token, append(serve, "--listen", strings.TrimPrefix(nats, "nats://"))...).summary(t)
	if outline(together) != outline(alone) || len(alone.Findings) == 0 {
		t.Errorf("the cluster gave\n%sand one machine\n%s", outline(together), outline(alone))
	}
	t.Logf("resumed: %t\n%s", together.Resumed, outline(together))
}
