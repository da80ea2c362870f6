import type { Finding } from "../../config/finding";

export function error(code: string, subject: string, message: string, fix: string): Finding {
  return { code, severity: "error", subject, message, fix };
}

export function warning(code: string, subject: string, message: string, fix: string): Finding {
  return { code, severity: "warning", subject, message, fix };
}

export function info(code: string, subject: string, message: string, fix: string): Finding {
  return { code, severity: "info", subject, message, fix };
}
