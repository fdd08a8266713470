// @ts-check
/** @typedef {{ name: string, x: number, y: number, box: MapBox | undefined }} MapSite `box` holds its name. */

/**
 * The Sites and track that the markup lists, and which Site a tap means.
 * @param {SVGSVGElement} map
 */
// biome-ignore lint/correctness/noUnusedVariables: another plain script calls it.
function mapSites(map) {
  const FINGER = 28;
  const { dataset } = /** @type {SVGElement} */ (map.querySelector("[data-sites]"));
  /** @type {[string, number, number][]} */
  const listed = JSON.parse(dataset.sites ?? "[]");
  /** @type {number[][]} */
  const boxes = JSON.parse(dataset.names ?? "[]");
  /** @type {[number, number, ...MapPoint[]][]} */
  const stretches = JSON.parse(dataset.tracks ?? "[]");
  /** @type {MapSite[]} */
  const all = listed.map(([name, x, y], number) => {
    if (!boxes[number]) return { name, x, y, box: undefined };
    const [left, top, right, bottom] = boxes[number];
    return { name, x, y, box: { left: x + left, top: y + top, right: x + right, bottom: y + bottom } };
  });

  /**
   * The corners of the track from one Site to the next, both ends included. There are none if no track joins them.
   * @type {(from: string, to: string) => MapPoint[]}
   */
  function track(from, to) {
    for (const [first, last, ...bends] of stretches) {
      const [start, end] = [all[first], all[last]];
      /** @type {MapPoint[]} */
      const corners = [[start.x, start.y], ...bends, [end.x, end.y]];
      if (start.name === from && end.name === to) return corners;
      if (start.name === to && end.name === from) return corners.reverse();
    }
    return [];
  }

  /** @type {(sites: MapSite[], away: (site: MapSite) => number, reach: number) => MapSite | undefined} */
  function nearest(sites, away, reach) {
    return sites.filter((site) => away(site) <= reach).sort((one, other) => away(one) - away(other))[0];
  }

  /**
   * On a map that is large enough to aim at, a tap on a Site or its name means that Site. Any other favours the lit ones.
   * @type {(point: MapPoint, scale: number, lit: MapSite[]) => MapSite | undefined}
   */
  function meant([x, y], scale, lit) {
    /** @param {MapSite} site */
    const fromDot = (site) => Math.hypot(site.x - x, site.y - y);
    /** @param {MapSite} site */
    const fromName = ({ box }) =>
      box ? Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom)) : Infinity;
    /** @param {MapSite} site */
    const fromEither = (site) => Math.min(fromDot(site), fromName(site));
    const aimed = scale > 0.35 ? (nearest(all, fromName, 1) ?? nearest(all, fromDot, 10)) : undefined;
    const reach = Math.max(FINGER / scale, boxes.length ? 14 : 29);
    return aimed ?? nearest(lit, fromEither, reach) ?? nearest(all, fromDot, 10) ?? nearest(all, fromEither, reach);
  }

  /**
   * The Site whose label is under a point of the screen.
   * @param {ScreenPoint} point
   */
  function labelled({ clientX, clientY }) {
    const label = document.elementFromPoint(clientX, clientY)?.closest("[data-site]");
    return label ? all[Number(label.getAttribute("data-site"))] : undefined;
  }

  return { all, track, meant, labelled };
}
