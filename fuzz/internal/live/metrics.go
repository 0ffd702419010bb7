package live

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/fixpoint/fixpoint/internal/record"
)

func metrics(health func() record.Health) http.Handler {
	counter := func(name, help string, of func(record.Health) int) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(of(health())) })
	}
	gauge := func(name, help string, of func(record.Health) float64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return of(health()) })
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		counter("fixpoint_programs_total", "Programs tried.", func(h record.Health) int { return h.Programs }),
		counter("fixpoint_compiled_total", "Programs that the compiler took and finished.", func(h record.Health) int { return h.Compiled }),
		counter("fixpoint_judged_total", "Programs compared on a well-defined input.", func(h record.Health) int { return h.Judged }),
		counter("fixpoint_shards_total", "Shards counted.", func(h record.Health) int { return h.Shards }),
		gauge("fixpoint_blocks", "Basic blocks of the compilers that have run.", func(h record.Health) float64 { return float64(h.Blocks) }),
		gauge("fixpoint_findings", "Findings that this campaign has met.", func(h record.Health) float64 { return float64(h.Findings) }),
		gauge("fixpoint_reductions_queued", "Reductions that have not ended.", func(h record.Health) float64 { return float64(h.Queued) }),
		gauge("fixpoint_stalled_seconds", "Time without a program, once that is too long.", func(h record.Health) float64 { return h.Stalled.Seconds() }),
		gauge("fixpoint_left_seconds", "Time until the deadline.", func(h record.Health) float64 { return h.Left.Seconds() }),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}
