// A forecast from files needs none of the landscape's sections, so commands load these only when they run.

export const landscapeForecast = (): typeof import("./forecast-landscape") => require("./forecast-landscape");

export const landscapeReports = (): typeof import("./landscape-reports") => require("./landscape-reports");

export const landscapeOpener = (): typeof import("./with-landscape") => require("./with-landscape");

export const seedVerification = (): typeof import("./run-verify") => require("./run-verify");

export const maintenancePrinter = (): typeof import("./print-maintenance") => require("./print-maintenance");

export const approvalWriter = (): typeof import("./approve/write-approvals") => require("./approve/write-approvals");

export const fleetStatus = (): typeof import("./run-status") => require("./run-status");

export const projectWriter = (): typeof import("./init/write-project") => require("./init/write-project");
