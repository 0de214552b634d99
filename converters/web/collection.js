// The corrected drawings. They live in this browser's storage, so a reload or a second tab loses nothing.

// One model's drawings, each {id, label, image}. `fingerprint` tells models of one name apart.
function openCollection({ title, fingerprint, card }) {
  const family = `keras-handwriting-drawings ${JSON.stringify(title)} `;
  const key = family + fingerprint;
  const collection = { isSaved: true };
  let own = { drawings: [], dropped: [] };

  function stored(name) {
    try {
      return JSON.parse(localStorage.getItem(name));
    } catch {
      collection.isSaved = false;
      return null;
    }
  }

  function refresh() {
    if (collection.isSaved) own = stored(key) ?? own;
  }

  function change(next) {
    refresh();
    own = { ...own, ...next(own) };
    try {
      localStorage.setItem(key, JSON.stringify(own));
      collection.isSaved = true;
    } catch {
      collection.isSaved = false;
    }
  }

  // Pages of version 0.1.0 stored by labels alone. Their drawings are shown, and never changed.
  const inherited = () =>
    (stored(`keras-handwriting ${JSON.stringify(card.labels)}`) ?? []).map((one, index) =>
      ({ ...one, id: index + (crc32(fromBase64(one.image.split(",")[1])) >>> 0) / 2 ** 32, isInherited: true }));

  return Object.assign(collection, {
    drawings() {
      refresh();
      return [...inherited().filter(({ id }) => !own.dropped.includes(id)), ...own.drawings];
    },
    add: (drawing) => change(({ drawings, dropped }) => (drawing.isInherited
      ? { dropped: dropped.filter((id) => id !== drawing.id) }
      : { drawings: [...drawings, drawing] })),
    remove: (drawing) => change(({ drawings, dropped }) => (drawing.isInherited
      ? { dropped: [...dropped, drawing.id] }
      : { drawings: drawings.filter(({ id }) => id !== drawing.id) })),
    // A model that is trained again gets a new page, which may replace the only one that showed these.
    ofNamesakes: () => (collection.isSaved ? Object.keys(localStorage) : [])
      .filter((name) => name.startsWith(family) && name !== key)
      .map((name) => stored(name)?.drawings ?? [])
      .filter((drawings) => drawings.length),
  });
}

// The drawings as `train --data` takes them.
function drawingsZip(drawings) {
  // As in edge's CSV, an apostrophe keeps a spreadsheet from running a label. `train` takes it off.
  const cell = (label) => `"${label.replace(/^(?=[-=+@])/, "'").replaceAll('"', '""')}"`;
  const rows = drawings.map(({ label }, index) => `${index + 1}.png,${cell(label)}\n`);
  const files = drawings.map(({ image }, index) => [`${index + 1}.png`, fromBase64(image.split(",")[1])]);
  return zip([...files, ["labels.csv", new TextEncoder().encode(`path,label\n${rows.join("")}`)]]);
}
