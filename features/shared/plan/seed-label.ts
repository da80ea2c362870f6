/** How messages name a seed. In a small landscape its cluster is often called just that. */
export function seedLabel(cluster: string): string {
  return cluster === "seed" ? cluster : `seed ${cluster}`;
}
