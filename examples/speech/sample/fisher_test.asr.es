sí el niño busca un pero
sí mi madre tiene el vino ahora
sí me padre quiere un claro
mi amigo busca una me esa en lima
me madre tiene una me esa para el verano
mi semana tiene una mesa
sí mi madre tiene una mesa para el ver a no

pero mi amigo ven de un caro nueve
bueno ella vende una casa ahora
pero mi amigo compra un perro para el verano
su padre vende el vi no en lima
perro el niño compra una me esa a hora
bueno el niño compra una casa grande a hora
mi amigo tiene un carro nueve para el ver a no
sí mi amigo vende una casa grande ahora
su padre tiene una casa
su padre compra el vimos para el ver a no
sí me hermana quiere una casa grande
mi semana ven de una casa grande en lima
sí ella compra el vi no ahora
