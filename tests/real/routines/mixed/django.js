export const errands = [];
