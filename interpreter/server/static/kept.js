// Values that outlast a reload. A browser may refuse to store anything, and the page works without.

function shelf(storage) {
  return {
    get(key) {
      try {
        return JSON.parse(window[storage].getItem(`rulelang.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[storage].setItem(`rulelang.${key}`, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const kept = { forTab: shelf("sessionStorage"), forGood: shelf("localStorage") };
