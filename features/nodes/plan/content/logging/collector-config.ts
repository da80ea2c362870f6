import { NODE_UNITS } from "./shipper-unit";

export const COLLECTOR_DIR = "/var/lib/opentelemetry-collector";

const move = (from: string, to: string): object => ({ type: "move", from, to });
const insert = (attributes: Record<string, string>): object => ({
  attributes: Object.entries(attributes).map(([key, value]) => ({ action: "insert", key, value })),
});

/** A receiver finds its position on disk by its name. With other names, a take-over would ship every log again. */
const RECEIVERS = {
  "journald/journal": {
    start_at: "beginning",
    storage: "file_storage",
    matches: [{ SYSLOG_IDENTIFIER: "kernel" }, ...NODE_UNITS.map((unit) => ({ _SYSTEMD_UNIT: unit }))],
    operators: [
      { type: "add", if: 'body.SYSLOG_IDENTIFIER == "kernel"', field: "body._SYSTEMD_UNIT", value: "kernel" },
      move("body._SYSTEMD_UNIT", "resource.unit"),
      move("body._HOSTNAME", "resource.nodename"),
      move("body.MESSAGE", "body"),
    ],
  },
  "filelog/pods": {
    include: ["/var/log/pods/kube-system_*/*/*.log"],
    include_file_path: true,
    storage: "file_storage",
    operators: [{ type: "container", format: "containerd", add_metadata_from_filepath: true }],
  },
};

const PROCESSORS = {
  memory_limiter: { check_interval: "1s", limit_mib: 2000 },
  // Only Gardener's own pods are looked up, so a record that gains no node name is a user's and stays on the node.
  k8sattributes: {
    auth_type: "kubeConfig",
    context: "shoot",
    filter: {
      namespace: "kube-system",
      labels: [{ key: "resources.gardener.cloud/managed-by", op: "equals", value: "gardener" }],
    },
    pod_association: [{ sources: [{ from: "resource_attribute", name: "k8s.pod.name" }] }],
    wait_for_metadata: true,
    wait_for_metadata_timeout: "30s",
  },
  filter: { error_mode: "ignore", logs: { log_record: ['resource.attributes["k8s.node.name"] == nil'] } },
  "resource/journal": insert({ origin: "systemd_journal" }),
  "resource/pods": insert({ origin: "shoot_system", namespace_name: "kube-system" }),
  batch: { send_batch_size: 2000, send_batch_max_size: 4000, timeout: "10s" },
};

function pipeline(receiver: string, ...processors: string[]): object {
  return { receivers: [receiver], processors: ["memory_limiter", ...processors, "batch"], exporters: ["otlp"] };
}

export function collectorConfig(logHost: string, metricsPort: number): object {
  return {
    extensions: {
      bearertokenauth: { filename: `${COLLECTOR_DIR}/auth-token` },
      file_storage: { directory: "/var/log/otelcol", create_directory: true },
    },
    receivers: RECEIVERS,
    processors: PROCESSORS,
    exporters: {
      otlp: {
        endpoint: `${logHost}:443`,
        auth: { authenticator: "bearertokenauth" },
        tls: { ca_file: `${COLLECTOR_DIR}/ca.crt` },
      },
    },
    service: {
      extensions: ["bearertokenauth", "file_storage"],
      pipelines: {
        "logs/journal": pipeline("journald/journal", "resource/journal"),
        "logs/pods": pipeline("filelog/pods", "k8sattributes", "filter", "resource/pods"),
      },
      telemetry: {
        logs: { encoding: "json" },
        metrics: { readers: [{ pull: { exporter: { prometheus: { host: "0.0.0.0", port: metricsPort } } } }] },
      },
    },
  };
}
