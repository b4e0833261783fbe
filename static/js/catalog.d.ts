// Django's JavaScript catalog, which every page loads.
declare function gettext(text: string): string;
declare function ngettext(singular: string, plural: string, count: number): string;
declare function interpolate(format: string, values: unknown[] | Record<string, unknown>, named?: boolean): string;
