// One use of each kind, a line each. The check fails unless it finds them all.
URL.parse("/");
Map.groupBy([], String);
new Set().union(new Set());
new Map().keys().toArray();
new Float16Array();
document.body.checkVisibility();
requestIdleCallback(() => {});
