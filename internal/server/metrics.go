package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics has labels only from fixed sets, and none that names an identity or a document.
type metrics struct {
	registry          *prometheus.Registry
	requests          *prometheus.CounterVec
	durations         *prometheus.HistogramVec
	inFlight          prometheus.Gauge
	documents         prometheus.Counter
	records, entities prometheus.Counter
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	anchored := func(what string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: "sealbook_anchored_" + what + "_total", Help: "The " + what + " that were sealed and anchored."})
	}
	return &metrics{
		registry: registry,
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "sealbook_http_requests_total", Help: "The requests that were answered."},
			[]string{"route", "status"}),
		durations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "sealbook_http_request_duration_seconds", Help: "How long requests took.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 11),
		}, []string{"route"}),
		inFlight:  with.NewGauge(prometheus.GaugeOpts{Name: "sealbook_http_requests_in_flight", Help: "The requests that are under way."}),
		documents: anchored("documents"), records: anchored("records"), entities: anchored("entities"),
	}
}

func (m *metrics) observe(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(route).Observe(took.Seconds())
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
