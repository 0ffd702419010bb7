package store

import (
	"cmp"
	"runtime"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// MigrateSignatures computes every signature again, if another version computed the stored ones.
func (s Store) MigrateSignatures() error {
	return s.update(func(t *tx) {
		version, _ := get[int](t, versionKey)
		if version == verdict.SignatureVersion {
			return
		}
		findings, err := loadAll[record.Finding](t.batch, findingKey)
		t.check(err)
		t.check(t.batch.DeleteAll(signatureKey))
		t.check(t.batch.DeleteAll(groupKey))
		for _, f := range findings {
			t.refile(f, migrated(t.Case(f.ID), version))
		}
		for _, j := range t.Jobs() {
			j.Case = migrated(j.Case, version)
			t.PutJob(j)
		}
		put(t, versionKey, verdict.SignatureVersion)
	})
}

// firstTraced is the first version of signatures that has the rewrites of a loop, the machine, and one name for each pass.
const firstTraced = 3

// migrated signs a case anew, with what the version that signed it did not record.
func migrated(c record.Case, version int) record.Case {
	if version >= firstTraced {
		c.Result = verdict.Signed(c.Result)
		return c
	}
	program, target := c.Smallest()
	command, _ := toolcmd.Split(target) // what cannot be split names neither
	c.Result.Pass = toolcmd.PassName(c.Result.Pass)
	if c.Result.Pass == "pass-pipeline" {
		c.Result.Pass = command.OnlyPass()
	}
	if command.Tool.MachineCode && c.Result.Machine == "" {
		c.Result.Machine = toolcmd.MachineOf(cmp.Or(command.TripleFor([]byte(program)), runtime.GOARCH)).Name
	}
	c.Outdated = c.Result.Verdict == verdict.Hang && command.Tool.Standard && len(c.Result.Repeats) == 0
	c.Result = verdict.Signed(c.Result)
	return c
}
