package server

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
)

type opened struct {
	Records   []openedRecord
	Types     []string
	Erased    client.Ranges
	Truncated bool
}

func TestEachPartyOpensItsPart(t *testing.T) {
	s := start(t, Config{})
	carrier, stranger := as(s.tokenOf("clerk@ship")), as(s.tokenOf("eve@other"))
	views := decode[struct{ Views map[string][]string }](s.do("GET /v1/preview?party=ship=carrier", "").is(200)).Views
	assert.Contains(t, views["ship"], "EMAIL_ADDRESS")
	assert.NotContains(t, views["ship"], "MONEY")

	// The party follows the file, as it does from curl -F file=@note.txt -F party=ship=carrier.
	submitted := s.do("POST /v1/submit", "", form("file:货 \"note\".txt", note, "party", "ship=carrier"))
	assert.Equal(t, "attachment; filename*=utf-8''%E8%B4%A7%20%22note%22.txt.sealed", submitted.Header.Get("Content-Disposition"))
	sealed := submitted.ok()
	assert.Equal(t, note, s.do("POST /v1/open", sealed).ok())
	part := s.do("POST /v1/open?purpose=delivery", sealed, carrier)
	assert.Contains(t, part.ok(), "meiling.chen@haitong.example")
	assert.NotContains(t, part.body, "41,400")
	assert.NotContains(t, part.body, "write to")
	assert.Equal(t, "denied", decode[problem](s.do("POST /v1/open", sealed, stranger).is(403)).Code)
	s.do("POST /v1/erase", sealed, carrier).is(403)
	s.do("POST /v1/verify", sealed, stranger).ok()

	grants := s.entries("reader=ship")
	require.Len(t, grants, 1)
	assert.Equal(t, []string{"clerk@ship", "delivery", part.Header.Get("Sealbook-Grant")}, []string{grants[0].Actor, grants[0].Purpose, grants[0].Grant})
	s.do("POST /v1/grants/"+grants[0].Grant+"/revoke", "").ok()
	assert.Len(t, s.entries("kind=revoke"), 1)

	shared := s.do("POST /v1/submit?party=ship=carrier&shareBody=true", note).ok()
	assert.Equal(t, strings.Replace(note, "USD 41,400.00", "[MONEY]", 1), s.do("POST /v1/open", shared, carrier).ok())
}

func TestSubmitAndOpenAsJSON(t *testing.T) {
	s := start(t, Config{})
	got := decode[struct {
		client.Submission
		Sealed []byte
	}](s.do("POST /v1/submit", table, asJSON, header("Content-Type", "text/csv")).is(200))
	assert.Equal(t, "csv", got.Format)
	assert.Equal(t, map[string]int{"EMAIL_ADDRESS": 3, "MONEY": 3}, got.Types)

	o := decode[opened](s.do("POST /v1/open?limit=2", string(got.Sealed)).is(200))
	require.Len(t, o.Records, 3, "the header and two rows")
	assert.True(t, o.Truncated)
	assert.Equal(t, "bob@south.example,USD 20.00\n", o.Records[2].Text)
	assert.False(t, decode[opened](s.do("POST /v1/open?limit=3", string(got.Sealed))).Truncated)

	left, err := os.ReadDir(s.outbox.dir)
	require.NoError(t, err)
	assert.Empty(t, left, "a submission without a key is not kept")
}

func TestIdempotencyKey(t *testing.T) {
	s := start(t, Config{})
	key := header("Idempotency-Key", "../order 17")
	bodies := make([]string, 8)
	var callers sync.WaitGroup
	for i := range bodies {
		callers.Go(func() { bodies[i] = s.do("POST /v1/submit", note, key).body })
	}
	callers.Wait()
	again := s.do("POST /v1/submit", "", key, form("file:note.txt", note))
	assert.Equal(t, "true", again.Header.Get("Sealbook-Repeated"))
	for _, body := range bodies {
		assert.Equal(t, again.ok(), body)
	}
	s.do("POST /v1/submit", note+"more", key).is(409)
	s.do("POST /v1/submit?party=ship=carrier", note, key).is(409)
	s.do("POST /v1/submit", "", key, form("file:note.txt", note, "corrections", `[{"record":1,"entities":[]}]`)).is(409)
	assert.Len(t, s.entries("kind=anchor"), 1)
	assert.Contains(t, s.do("GET /metrics", "", anonymous).ok(), "sealbook_anchored_documents_total 1\n")

	assert.NotEqual(t, again.body, s.do("POST /v1/submit", note, key, as(s.tokenOf("clerk@org1"))).ok(), "keys are per identity")

	require.NoError(t, s.outbox.sweep(t.Context(), time.Now().Add(-time.Hour)))
	assert.Equal(t, again.body, s.do("POST /v1/submit", note, key).ok())
	require.NoError(t, s.outbox.sweep(t.Context(), time.Now().Add(time.Hour)))
	s.do("POST /v1/submit", "another document", key).ok()
}

func TestDetect(t *testing.T) {
	const want = `{"truncated": false, "records": [{"record": 1, "entities": []}, {"record": 2, "entities": [
		{"type": "EMAIL_ADDRESS", "text": "ann@north.example", "start": 4, "end": 21, "score": 1, "field": 0, "path": "\"note\""}]}]}`
	const rows = "\"\"\"note\"\"\",ok\nnone,yes\n😀货物 ann@north.example,yes\n"
	assert.JSONEq(t, want, start(t, Config{}).do("POST /v1/detect?name=t.csv", rows).ok())
}

func TestCorrections(t *testing.T) {
	s := start(t, Config{})
	document := strings.Replace(table, "bob@south.example", "😀货物 bob@south.example", 1)
	found := decode[struct {
		Records   []struct{ Fields []struct{ Text string } }
		Truncated bool
	}](s.do("POST /v1/detect?name=t.csv&limit=2&fields=true", document).is(200))
	assert.True(t, found.Truncated)
	assert.Equal(t, "😀货物 bob@south.example", found.Records[len(found.Records)-1].Fields[0].Text)

	submit := func(record int, entity string) answer {
		return s.do("POST /v1/submit", "", form("file:t.csv", document, "corrections", fmt.Sprintf(`[{"record":%d,"entities":[%s]}]`, record, entity)))
	}
	const fits = `{"type":"ORGANIZATION","field":0,"start":1,"end":3,"text":"货物"}`
	submit(9, fits).is(400)
	for _, wrong := range []string{
		`{"type":"ORGANIZATION","start":2,"end":4,"text":"货物"}`, `{"type":"PERSON","start":0,"end":99}`, `{"type":"PERSON","field":7,"end":1}`,
		`{"type":"UNTAUGHT","end":1}`, fits + "," + fits,
	} {
		submit(2, wrong).is(400)
	}
	assert.Empty(t, s.entries(""))

	o := decode[opened](s.do("POST /v1/open", submit(2, fits).ok(), asJSON))
	require.Len(t, o.Records[2].Entities, 1)
	assert.Equal(t, []string{"ORGANIZATION", "货物"}, []string{o.Records[2].Entities[0].Type, o.Records[2].Entities[0].Text})
	assert.Len(t, o.Records[3].Entities, 2, "the other records are detected as ever")
}

// longTable is past what a spool keeps in memory, and quick to detect.
func longTable() string {
	return "email,amount\n" + strings.Repeat(strings.Repeat("meiling", 8)+"@haitong.example,USD 41400.00\n", spoolMemoryBytes/80)
}

func TestNoPlaintextReachesDiskOrLog(t *testing.T) {
	s := start(t, Config{})
	document := longTable()
	sealed := s.do("POST /v1/submit", "", form("file:meiling.csv", document), header("Idempotency-Key", "meiling")).ok()
	assert.True(t, document == s.do("POST /v1/open", sealed).ok())
	s.do("POST /v1/submit?name=meiling.json", `{"meiling": meiling}`).is(422)
	s.do("GET /meiling", "").is(404)
	assert.NotContains(t, s.do("POST /analyze", `{"text": meiling}`).is(400).body, "meiling")
	assert.NotContains(t, s.do("GET /metrics", "").ok(), "meiling")

	// A spool is gone once its request is, so one is held open here.
	held := spool{dir: s.outbox.dir}
	defer held.close()
	section, err := held.add(strings.NewReader(document), nil)
	require.NoError(t, err)
	require.NotNil(t, held.file)
	for _, offset := range []int{0, 1, 15, 16, 4099, len(document) - 40} {
		got := make([]byte, 40)
		_, err := section.ReadAt(got, int64(offset))
		require.NoError(t, err)
		assert.Equal(t, document[offset:offset+40], string(got))
	}

	require.NoError(t, filepath.WalkDir(filepath.Dir(s.logPath), func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		for _, secret := range []string{"meiling", "41400.00", s.signIn} {
			assert.False(t, strings.Contains(path+string(data), secret), "%s holds %s", path, secret)
		}
		return err
	}))
	log, err := os.ReadFile(s.logPath)
	require.NoError(t, err)
	assert.Regexp(t, `"identity":"admin@org1","code":"unreadable","id":"\w+","route":"POST /v1/submit","status":422`, string(log))
}

func TestAnAnswerThatFailsLateBreaksOff(t *testing.T) {
	s := start(t, Config{})
	rows := strings.Repeat(`{"email":"ann@north.example"}`+"\n", 2000)
	response, err := s.http.Do(s.request("POST /v1/detect?name=a.jsonl", rows+"{broken\n"))
	require.NoError(t, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
