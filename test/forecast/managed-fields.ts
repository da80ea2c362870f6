/** The `fieldsV1` of a manager that wrote this value. */
export function fieldsV1(value) {
  const below = (field, child) => {
    if (field === "workers") {
      return Object.fromEntries(child.map((pool) => [`k:{"name":"${pool.name}"}`, { ".": {}, ...fieldsV1(pool) }]));
    }
    return child && typeof child === "object" && !Array.isArray(child) ? fieldsV1(child) : {};
  };
  return Object.fromEntries(Object.entries(value).map(([field, child]) => [`f:${field}`, below(field, child)]));
}

export function managerOf(manager, operation, fields) {
  return { manager, operation, apiVersion: "core.gardener.cloud/v1beta1", fieldsType: "FieldsV1", fieldsV1: fields };
}
