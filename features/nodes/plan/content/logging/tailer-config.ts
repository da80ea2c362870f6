import { NODE_UNITS } from "./shipper-unit";

export interface TailerTarget {
  readonly name: "promtail" | "valitail";
  readonly logHost: string;
  readonly apiServerUrl: string;
  readonly runtime: "containerd" | "docker";
}

const POD = "__meta_kubernetes_pod_";
const ROLE = `${POD}label_gardener_cloud_role`;
const NAMED_UNITS = ["kernel", "docker.service", ...NODE_UNITS].join("|").replaceAll(".", "\\.");

function copy(from: string, to: string): object {
  return { source_labels: [from], regex: "(.+)", target_label: to };
}

/** promtail and valitail read the same format. The job and label names are those that Gardener's dashboards query. */
export function tailerConfig(target: TailerTarget): object {
  const { name, logHost } = target;
  const store = name === "promtail" ? "loki" : "vali";
  return {
    server: { disable: true },
    positions: { filename: "/var/log/positions.yaml" },
    client: {
      url: `https://${logHost}/${store}/api/v1/push`,
      batchsize: 1_536_000,
      batchwait: "10s",
      ...credentials(name, logHost),
    },
    scrape_configs: [
      journalJob("journal", "keep"),
      // The many other units share one stream, and carry their name inside each line.
      {
        ...journalJob("combine-journal", "drop"),
        pipeline_stages: [{ pack: { labels: ["unit"], ingest_timestamp: true } }],
      },
      podJob(target),
    ],
  };
}

function credentials(name: string, host: string): object {
  return {
    bearer_token_file: `/var/lib/${name}/auth-token`,
    tls_config: { ca_file: `/var/lib/${name}/ca.crt`, server_name: host },
  };
}

function journalJob(job: string, namedUnits: "keep" | "drop"): object {
  return {
    job_name: job,
    journal: { max_age: "12h", labels: { job: `systemd-${job}`, origin: "systemd-journal" } },
    relabel_configs: [
      copy("__journal__hostname", "nodename"),
      copy("__journal_syslog_identifier", "unit"),
      copy("__journal__systemd_unit", "unit"),
      { action: "drop", source_labels: ["nodename"], regex: "localhost" },
      { action: namedUnits, source_labels: ["unit"], regex: NAMED_UNITS },
    ],
  };
}

function podJob({ name, apiServerUrl, runtime }: TailerTarget): object {
  const host = new URL(apiServerUrl).hostname.replace(/^\[|\]$/g, "");
  return {
    job_name: "kubernetes-pods-name",
    kubernetes_sd_configs: [
      { role: "pod", api_server: apiServerUrl, namespaces: { names: ["kube-system"] }, ...credentials(name, host) },
    ],
    relabel_configs: [
      // Only Gardener's own pods: any one of these three labels marks them.
      {
        action: "keep",
        source_labels: [ROLE, `${POD}label_origin`, `${POD}label_resources_gardener_cloud_managed_by`],
        regex: "[^;]+;.*|.*;gardener(;.*)?",
      },
      { target_label: "origin", replacement: "shoot_system" },
      { target_label: "gardener_cloud_role", replacement: "default" },
      copy(ROLE, "gardener_cloud_role"),
      copy("__meta_kubernetes_namespace", "namespace_name"),
      copy(`${POD}name`, "pod_name"),
      copy(`${POD}container_name`, "container_name"),
      copy(`${POD}node_name`, "nodename"),
      copy(`${POD}node_name`, "__host__"),
      {
        source_labels: [`${POD}uid`, `${POD}container_name`],
        regex: "(.+);(.+)",
        target_label: "__path__",
        replacement: "/var/log/pods/*_$1/$2/*.log",
      },
    ],
    pipeline_stages: [runtime === "docker" ? { docker: {} } : { cri: {} }, { labeldrop: ["filename", "stream"] }],
  };
}
