package cluster

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func TestTLS(t *testing.T) {
	t.Parallel()
	// The standard library's test certificate is good for 127.0.0.1.
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	write := func(kind string, data []byte) string {
		file := filepath.Join(t.TempDir(), "file.pem")
		err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	j, l := newJournal(), Listener{Address: "0", CertFile: write("CERTIFICATE", donor.Certificate().Raw), KeyFile: write("PRIVATE KEY", key)}
	d, url := dispatch(t, Connection{}, l, j)
	defer d.Close()

	err = worker(j, echo).Work(t.Context(), Connection{URL: url})
	if err == nil {
		t.Error("a worker trusted a certificate that it was not given")
	}
	work(t, Connection{URL: url, CAFile: l.CertFile}, worker(j, echo))
	wantEcho(t, d, 3)
}
