'use strict';
// A server translates each page with a clone of its i18next instance.
const i18next = require('i18next').createInstance();

const resources = {
  en: { translation: { items_one: '{{count}} item', items_other: '{{count}} items' } },
  de: { translation: { items_one: '{{count}} Artikel', items_other: '{{count}} Artikel' } },
};
let pageNo = 0;

exports.setup = () => i18next.init({ lng: 'en', fallbackLng: 'en', resources });

exports.step = async function renderPage() {
  const translator = i18next.cloneInstance({ initImmediate: false });
  await translator.changeLanguage(++pageNo % 2 ? 'de' : 'en');
  return translator.t('items', { count: pageNo });
};
