// The audit trail of esm-exported-list.
export let auditTrail = [];

export function audit(action, subject) {
  auditTrail.push({ action, subject, at: new Date() });
}

export function flush() {
  const entries = auditTrail;
  auditTrail = [];
  return entries;
}
